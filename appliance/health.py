"""Troubles that leave the device working. Each shows in `status` and is logged once."""

import math
from collections.abc import Callable

from appliance.conversation import Conversation
from appliance.floor.items import Announcement
from appliance.kitchen.keeper import Keeper

REMIND_AFTER_S = 600
DAMAGED = "My saved timers, alarms and lists were damaged, and some may be missing."


class Health:
    def __init__(
        self, keeper: Keeper, conversation: Conversation, now: Callable[[], float]
    ) -> None:
        self._keeper, self._conversation, self._now = keeper, conversation, now
        self._warnings: dict[str, str] = {}
        self._told_at = -math.inf
        keeper.on_unsaved = self._tell_unsaved

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings.values())

    def start(self) -> None:
        if self._keeper.damaged:
            self.set("damage", DAMAGED)
            self._conversation.tell(Announcement(DAMAGED))

    def tick(self) -> None:
        cause = self._keeper.trouble
        self.set("disk", cause and f"Changes are not being saved, because {cause}.")

    def set(self, subject: str, warning: str | None, *, log: bool = True) -> None:
        if not warning:
            self._warnings.pop(subject, None)
        elif warning != self._warnings.get(subject):
            self._warnings[subject] = warning
            if log:
                self._conversation.report("warning", why=warning)

    def _tell_unsaved(self) -> None:
        if self._now() - self._told_at >= REMIND_AFTER_S:
            self._told_at = self._now()
            self._conversation.tell(
                Announcement(
                    f"I can't save changes, because {self._keeper.trouble}. "
                    "Timers will still ring, but a restart would lose them."
                )
            )
