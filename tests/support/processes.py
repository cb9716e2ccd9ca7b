import psutil


def is_alive(process):
    """An orphan stays a zombie where nothing reaps it, as in many containers."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
