"""Which of Python's own modules a packed game has, on each target."""

import sys

TARGETS = ("linux", "windows", "web", "macos")

# Developers' tools, terminals, other toolkits, and what would bring OpenSSL or a database with it.
LEFT_OUT = frozenset(
    """
    __phello__ antigravity audioop crypt curses dbm distutils ensurepip idlelib lib2to3 msilib nis
    ossaudiodev pydoc_data readline spwd ssl test this tkinter turtle turtledemo venv _crypt _curses
    _curses_panel _dbm _gdbm _hashlib _ssl _tkinter
    """.split()  # noqa: SIM905 (as a list it would take a line for each)
)
_WINDOWS_ONLY = "msvcrt nt winreg winsound"
_UNIX_ONLY = "fcntl grp posix pty pwd resource syslog termios tty"
_GONE_IN_3_12 = "asynchat asyncore imp smtpd"
_GONE_IN_3_13 = """
    aifc cgi cgitb chunk imghdr mailcap nntplib pipes sndhdr sunau telnetlib uu xdrlib
"""
# Some of these can be imported in a browser, and fail once they are used.
_NOT_IN_A_BROWSER = """
    concurrent ftplib grp imaplib multiprocessing poplib pwd resource smtplib socket socketserver
    subprocess syslog threading
"""
_SINCE_3_14 = "annotationlib compression"
_LACKING = {
    "linux": f"{_WINDOWS_ONLY} {_SINCE_3_14}",
    "windows": f"{_UNIX_ONLY} {_GONE_IN_3_12} {_SINCE_3_14}",
    "web": f"{_WINDOWS_ONLY} {_GONE_IN_3_12} {_GONE_IN_3_13} {_NOT_IN_A_BROWSER}",
    "macos": f"{_WINDOWS_ONLY} {_GONE_IN_3_12} {_SINCE_3_14}",
}


def is_standard(module: str) -> bool:
    """Whether any target's Python has it before it is trimmed."""
    return module in sys.stdlib_module_names or any(
        module in lacking.split() for lacking in _LACKING.values()
    )


def targets_without(module: str) -> list[str]:
    """`module` is the name of a package or of a module that is in none."""
    if module in LEFT_OUT or not is_standard(module):
        return list(TARGETS)
    return [target for target in TARGETS if module in _LACKING[target].split()]
