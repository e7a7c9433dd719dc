"""The installer and the unit. The tests share one machine for each release."""

import json
import re
import time

import pytest

from tests.rig.loopback import wait_for
from tests.rig.people import transcribe
from tests.system.container import Container

CONFIG = "/etc/appliance/config.yaml"
INSTALL = "appliance/script/install"


@pytest.fixture(scope="module", params=["bookworm", "trixie"])
def machine(request):
    with Container(request.param) as machine:
        # One shell throughout, whose groups were settled before the installer ran.
        script = f'{INSTALL}; appliance ask "what\'s two plus two"; appliance status --json'
        machine.first_session = machine.run(script, "cook")
        ask(machine, "set a bread timer for five hours")
        yield machine


@pytest.fixture
def config(machine):
    """Replaces the configuration for one test."""
    machine.run(f"cp -p {CONFIG} /root/config.yaml")
    yield lambda text: machine.run(f"cat >{CONFIG} <<'END'\n{text}\nEND")
    machine.run(f"cp -p /root/config.yaml {CONFIG}; systemctl restart appliance")


def ask(machine, text):
    return machine.run(f'appliance ask "{text}"', "cook")


def timers(machine):
    return [timer["name"] for timer in machine.status()["timers"]]


def until_quiet(machine):
    wait_for(lambda: machine.status()["floor"] in ("idle", "listening"), 60)
    time.sleep(0.5)


def answers_aloud(machine):
    wait_for(lambda: machine.status()["floor"] == "idle", 60)
    machine.sound.say("Hey Jarvis, set a timer for ten minutes.")
    asked = machine.sound.now()
    wait_for(lambda: None in timers(machine), what="the timer")
    until_quiet(machine)
    said = transcribe(machine.sound.recording(asked)[1])
    ask(machine, "cancel the ten minute timer")
    return "ten minutes" in said


def test_the_installer_shows_the_zone_and_measures_and_the_same_shell_can_use_it(machine):
    print(machine.first_session)
    assert "Time zone: Europe/London" in machine.first_session
    assert "Measures: British" in machine.first_session
    *_, answer, status = machine.first_session.splitlines()
    assert "four" in answer.lower()
    assert json.loads(status)["fault"] is None
    assert machine.unit("UnitFileState") == "enabled"
    assert set(machine.run("id -Gn appliance").split()) == {"appliance", "audio", "gpio", "spi"}
    assert machine.attempt("appliance status", "daemon").returncode == 1


def test_it_answers_aloud_and_keeps_no_words_in_the_journal_and_no_port_open(machine):
    assert answers_aloud(machine)
    assert "Ready." in machine.journal()
    assert not re.search("ten minutes|two plus two", machine.journal())
    assert machine.run("find /var/lib/appliance -type f -not -path '*/models/*'").split() == [
        "/var/lib/appliance/kitchen.sqlite"
    ]
    sockets = machine.run("ss --all --numeric --processes --tcp --udp --raw --unix").splitlines()
    own = [line for line in sockets if f"pid={machine.unit('MainPID')}," in line]
    assert own and all(line.startswith("u_") for line in own)


def test_the_sandbox_is_tight_and_leaves_the_hardware_in_view(machine):
    machine.run("systemd-analyze verify --recursive-errors=no --man=no appliance.service")
    print(machine.run("systemd-analyze security --threshold=25 appliance").splitlines()[-1])
    assert set(machine.unit("DeviceAllow").splitlines()) >= {
        f"char-{kind} rw" for kind in ("alsa", "gpiochip", "spi", "usb_device")
    }
    machine.run("mkdir /dev/snd; touch /dev/snd/witness")
    machine.run("systemctl restart appliance")
    view = f"/proc/{machine.unit('MainPID')}/root"
    machine.run(f"ls {view}/dev/snd/witness {view}/proc/cpuinfo; rm -r /dev/snd")
    assert machine.attempt(f"touch {view}/etc/appliance/witness").returncode == 1


def test_while_idle_it_writes_nothing_and_keeps_the_watchdog_fed(machine):
    def traces():
        files = machine.run("find /var/lib/appliance -printf '%p %T@ %s\\n'")
        written = machine.run(f"grep ^write_bytes /proc/{machine.unit('MainPID')}/io")
        return files, written, machine.journal(), machine.unit("MainPID")

    time.sleep(20)  # A loopback's perfect silence is logged once.
    before = traces()
    time.sleep(45)
    assert traces() == before


@pytest.mark.parametrize("signal", ["KILL", "STOP"])
def test_it_comes_back_with_its_timers_after_a_kill_or_a_hang(machine, signal):
    process, began = machine.unit("MainPID"), time.monotonic()
    machine.run(f"kill -{signal} {process}")
    machine.wait_until_listening(other_than=process)
    print(f"Listening again {time.monotonic() - began:.1f} s after SIG{signal}")
    assert timers(machine) == ["bread"]
    assert answers_aloud(machine)
    assert ("Watchdog timeout" in machine.journal()) == (signal == "STOP")


def test_it_stops_cleanly_within_two_seconds_even_in_mid_sentence(machine):
    machine.run(f"appliance say '{'Here is one more sentence to be getting on with. ' * 20}'")
    wait_for(lambda: machine.status()["floor"] == "speaking")
    began = time.monotonic()
    machine.run("systemctl stop appliance")
    taken_s = time.monotonic() - began
    result = machine.unit("Result"), machine.unit("ExecMainStatus")
    machine.run("systemctl start appliance")
    print(f"Stopped in {taken_s:.2f} s")
    assert result == ("success", "0")
    assert taken_s < 2


def test_a_reload_takes_a_good_configuration_and_refuses_a_bad_one(machine, config):
    process = machine.unit("MainPID")
    config("commands: [{name: cat, sentences: [feed the cat], reply: The cat is fed.}]")
    machine.run("systemctl reload appliance")
    assert ask(machine, "feed the cat") == "The cat is fed."

    for bad in ("wake: {wrods: alexa}", "tts: {voice: /no/such.onnx}"):
        config(bad)
        assert machine.attempt("systemctl reload appliance").returncode == 1
        assert f"{CONFIG}:1" in machine.journal("--priority err --lines 4")
    assert ask(machine, "feed the cat") == "The cat is fed."
    assert (machine.unit("MainPID"), machine.unit("SubState")) == (process, "running")
    assert machine.unit("WatchdogUSec") == "20s"
    assert timers(machine) == ["bread"]


def test_failed_starts_are_spaced_out_and_never_given_up(machine, config):
    config("no: good")
    assert machine.attempt("systemctl restart appliance").returncode == 1
    wait_for(lambda: "failed 6 times in a row" in machine.journal(), 120)
    assert re.findall(r"again in (\d+) s", machine.journal())[-5:] == ["2", "4", "8", "16", "30"]
    config("")
    machine.wait_until_listening()


@pytest.fixture
def bare_boot(machine):
    """With neither a network nor a sound server."""
    machine.halt()
    machine.sound.stop()
    machine.boot(offline=True)
    yield
    machine.halt()
    machine.sound.stop()
    machine.sound.start().socket.parent.chmod(0o755)
    machine.boot()
    machine.wait_until_listening()


def test_with_slow_storage_no_network_and_a_late_microphone_it_starts_once(machine, bare_boot):
    process = wait_for(lambda: int(machine.unit("MainPID")), 60)
    machine.run(f"kill -STOP {process}")  # As a read that does not return would.
    time.sleep(95)  # Longer than systemd's usual patience.
    assert machine.unit("SubState") == "start"
    assert machine.run("ip route") == ""
    machine.run(f"kill -CONT {process}")
    wait_for(lambda: machine.unit("SubState") == "running", 120)
    assert "No microphone was found" in machine.unit("StatusText")
    time.sleep(25)  # Longer than the watchdog allows.
    machine.sound.start().socket.parent.chmod(0o755)
    machine.wait_until_listening()
    assert machine.unit("NRestarts") == "0"
    assert timers(machine) == ["bread"]
    assert answers_aloud(machine)


@pytest.mark.parametrize(
    ("cause", "spoil"),
    [
        ("full", "cat /dev/zero >/var/lib/appliance/filler || true"),
        ("read-only", "mount -o remount,ro /var/lib/appliance"),
    ],
    ids=["full", "read-only"],
)
def test_on_a_spoilt_disk_it_starts_and_says_so_and_timers_ring(machine, cause, spoil):
    machine.run(
        f"""systemctl stop appliance
        mv /var/lib/appliance /root/state; mkdir /var/lib/appliance
        mount -t tmpfs -o size=200M,mode=750 tmpfs /var/lib/appliance
        cp -a /root/state/. /var/lib/appliance
        {spoil}"""
    )
    try:
        machine.run("systemctl start appliance")
        began = machine.sound.now()
        assert "twelve seconds" in ask(machine, "set a timer for twelve seconds").lower()
        wait_for(lambda: machine.status()["ringing"], what="the ring")
        assert "save changes" in transcribe(machine.sound.recording(began)[1])
        assert any(cause in warning for warning in machine.status()["warnings"])
        assert timers(machine) == ["bread"]
    finally:
        machine.run(
            """systemctl stop appliance; umount /var/lib/appliance
            mv -T /root/state /var/lib/appliance; systemctl start appliance"""
        )


def test_the_doctor_borrows_the_devices_and_gives_them_back(machine):
    assert "Europe/London" in machine.run("appliance check", "cook")
    report = machine.attempt("appliance doctor", "cook").stdout
    print(report)
    assert "as the user appliance" in report
    assert re.search(r"echo .* after \d+ ms", report)
    machine.wait_until_listening()


@pytest.mark.parametrize(
    "spoil",
    [
        "echo 'numpy==0.0.0' >>requirements.lock",
        "echo 'raise SystemExit(\"broken\")' >>appliance/daemon.py",
    ],
    ids=["in the build", "at the start"],
)
def test_a_failed_upgrade_leaves_the_old_version_running(machine, spoil):
    release = machine.run("realpath /opt/appliance/current")
    script = f"rm -rf broken; cp -r appliance broken; cd broken; {spoil}; script/install"
    failure = machine.attempt(script, "cook")
    assert failure.returncode == 1
    assert "the earlier version is still in place" in failure.stderr
    assert machine.run("realpath /opt/appliance/releases/* /opt/appliance/current").split() == [
        release,
        release,
    ]
    assert answers_aloud(machine)


def test_an_upgrade_runs_the_new_code_and_keeps_the_configuration_and_the_timers(machine):
    machine.run(f"echo '# Mine' >{CONFIG}")
    machine.run('sed -i \'s/"Ready."/"Ready, anew."/\' appliance/appliance/journal.py', "cook")
    assert "is kept as it is" in machine.run(f"{INSTALL} appliance/config/hat.yaml", "cook")
    assert "Ready, anew." in machine.journal()
    assert machine.run(f"cat {CONFIG}") == "# Mine"
    assert len(machine.run("ls /opt/appliance/releases").split()) == 1
    assert timers(machine) == ["bread"]


def test_uninstalling_removes_the_program_and_keeps_the_data(machine):
    checksums = f"sha256sum {CONFIG} /var/lib/appliance/kitchen.sqlite"
    before = machine.run(checksums)
    machine.run("appliance/script/uninstall; appliance/script/uninstall", "cook")
    assert machine.unit("LoadState") == "not-found"
    assert machine.attempt("pgrep -u appliance").returncode == 1
    assert machine.run("find /opt /usr/local/bin /etc/udev /etc/systemd -name '*appliance*'") == ""
    assert machine.run(checksums) == before
