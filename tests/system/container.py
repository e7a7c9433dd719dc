"""A throwaway Debian under real systemd, with a user who may sudo and a loopback sound server.

Its files are an overlay in a private mount namespace, so nothing done in it reaches the host.
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.rig import models
from tests.rig.loopback import SoundServer, wait_for
from tests.system import debian

CHECKOUT = Path(__file__).parents[2]
# The container shares the network, so it must find and trust what the host does.
FROM_THE_HOST = "etc/resolv.conf", "etc/hosts"
HOSTS_AUTHORITIES = Path("/usr/local/share/ca-certificates")
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
BOOT = """
mount -t tmpfs tmpfs /run
mount -t overlay overlay -o "lowerdir=$1,upperdir=$2/changes,workdir=$2/work" "$2/root"
for group in "${@:5}"; do echo $$ >"$group/cgroup.procs"; done
exec systemd-nspawn --boot --directory "$2/root" --machine kitchen --register=no --keep-unit \
    --link-journal=no --console=passive --resolv-conf=off --timezone=off --bind "$3:/srv/sound" $4
"""
SETUP = """
update-ca-certificates
printf '[global]\\ncert = /etc/ssl/certs/ca-certificates.crt\\n' >/etc/pip.conf
echo 'Defaults env_keep += REQUESTS_CA_BUNDLE' >/etc/sudoers.d/authorities
echo 'cook ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/cook
useradd cook && chown -R cook: /home/cook
groupadd gpio && groupadd spi
ln -sf /usr/share/zoneinfo/Europe/London /etc/localtime
echo LANG=en_GB.UTF-8 >/etc/default/locale
mkdir -p /etc/pulse/client.conf.d
cat >/etc/pulse/client.conf.d/room.conf <<END
default-server = unix:/srv/sound/native
default-sink = speaker
default-source = echo
END
echo 'pcm.!default pulse' >/etc/asound.conf
"""


class Container:
    def __init__(self, suite):
        self._base = debian.bootable(suite)
        self._folder = Path(tempfile.mkdtemp(prefix="container", dir=debian.FOLDER))
        self._groups = [tree / self._folder.name for tree in _cgroup_trees()]
        self._nspawn = None
        self.sound = SoundServer()

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            stack.callback(self.__exit__)
            self._furnish(self._folder / "changes")
            self.sound.start().socket.parent.chmod(0o755)
            self.boot()
            self.run(SETUP)
            stack.pop_all()
        return self

    def __exit__(self, *_):
        self.halt()
        self.sound.close()
        shutil.rmtree(self._folder)

    def boot(self, offline=False):
        for group in self._groups:
            group.mkdir()
        network = "--private-network" if offline else ""
        arguments = self._base, self._folder, self.sound.socket.parent, network, *self._groups
        command = ["unshare", "--mount", "bash", "-ec", BOOT, "boot", *arguments]
        self._nspawn = subprocess.Popen(command, stdout=sys.stderr)

        def started():
            assert self._nspawn.poll() is None, "the container did not boot"
            return self._init() and self.attempt("systemctl is-active basic.target").returncode == 0

        wait_for(started, 60, "systemd")

    def halt(self):
        if self._nspawn:
            self._nspawn.terminate()
            self._nspawn.wait(120)
        for group in filter(Path.exists, self._groups):
            for folder, _, _ in os.walk(group, topdown=False):
                Path(folder).rmdir()

    def attempt(self, script, user="root"):
        environment = f"PATH={PATH}", "REQUESTS_CA_BUNDLE=/etc/ssl/certs/ca-certificates.crt"
        enter = ["nsenter", "--all", "--target", self._init(), "env", "-i", *environment]
        command = [*enter, "runuser", "-u", user, "--", "bash", "-ec", f"cd; {script}"]
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=1800
        )

    def run(self, script, user="root"):
        done = self.attempt(script, user)
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}\n{self.journal()}"
        return done.stdout.strip()

    def unit(self, name):
        return self.run(f"systemctl show --value --property={name} appliance")

    def status(self):
        return json.loads(self.run("appliance status --json", "cook"))

    def journal(self, options=""):
        return self.attempt(f"journalctl --unit appliance --output cat {options}").stdout

    def wait_until_listening(self, other_than=None, within_s=120):
        def listening():
            running = self.unit("SubState") == "running" and self.unit("MainPID") != other_than
            return running and self.unit("StatusText").startswith("Listening")

        wait_for(listening, within_s, "the service")

    def _init(self):
        children = Path(f"/proc/{self._nspawn.pid}/task/{self._nspawn.pid}/children").read_text()
        with contextlib.suppress(FileNotFoundError):
            for child in children.split():
                if Path(f"/proc/{child}/comm").read_text() == "systemd\n":
                    return child
        return None

    def _furnish(self, root):
        for name in ("changes/etc", "work", "root"):
            (self._folder / name).mkdir(parents=True)
        for file in FROM_THE_HOST:
            shutil.copy(Path("/", file), root / file)
        shutil.copytree(HOSTS_AUTHORITIES, root / HOSTS_AUTHORITIES.relative_to("/"))
        listing = "git ls-files --cached --others --exclude-standard -z".split()
        for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0")[:-1]:
            target = root / "home/cook/appliance" / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, target)
        # The installer fetches the voice. The recogniser's publisher may be out of reach.
        recogniser = models.config().stt.model
        shutil.copytree(models.FOLDER / recogniser, root / "var/lib/appliance/models" / recogniser)


def _cgroup_trees():
    """Where systemd keeps track of processes: one tree, or two on a host with the older layout."""
    top = Path("/sys/fs/cgroup")
    return [top] if (top / "cgroup.procs").exists() else [top / "systemd", top / "unified"]
