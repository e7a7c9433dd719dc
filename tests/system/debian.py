"""Debian root folders, built once and kept beside the test models."""

import shutil
import subprocess

from tests.rig import models

FOLDER = models.FOLDER / "debian"
BOOTABLE = "systemd,systemd-sysv,dbus,udev,sudo,ca-certificates,iproute2,procps,tzdata"
PYTHON = "python3-venv,python3-pip,libpython3-dev,portaudio19-dev,libatomic1,libusb-1.0-0"


def bootable(suite):
    """For this machine, with no Python: the installer has to bring everything."""
    return _root(suite, suite, lambda root: None, f"--include={BOOTABLE}")


def arm64(suite):
    """Unpacked but not configured, which needs no way to run arm64 programs unasked."""
    options = "--foreign", "--arch=arm64", f"--include={PYTHON}"
    return _root(f"{suite}-arm64", suite, _unpack, *options)


def _root(name, suite, finish, *options):
    root, draft = FOLDER / name, FOLDER / f"{name}.partial"
    if not root.exists():
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        # In a mount namespace, so that an interrupted run leaves nothing mounted in the draft.
        command = ["unshare", "--mount", "debootstrap", "--variant=minbase", *options, suite, draft]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        finish(draft)
        draft.rename(root)
    return root


def _unpack(root):
    for package in (root / "var/cache/apt/archives").glob("*.deb"):
        files = subprocess.check_output(["dpkg-deb", "--fsys-tarfile", package])
        subprocess.run(
            ["tar", "-x", "--keep-directory-symlink", "-C", root], input=files, check=True
        )
    # onnxruntime reads this as it loads, and crashes on the host's.
    subprocess.run(["rm", "-rf", "--one-file-system", root / "proc"], check=True)
    (root / "proc").mkdir()
    core = "CPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: 0xd08\n\n"
    (root / "proc/cpuinfo").write_text("".join(f"processor\t: {n}\n{core}" for n in range(4)))
