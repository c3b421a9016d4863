"""Names a device so that its owner recognises it."""

# In order, since Edge claims to be Chrome, Chrome to be Safari, and Android to be Linux.
BROWSERS = {
    "Edg": "Edge",
    "SamsungBrowser": "Samsung Internet",
    "OPR/": "Opera",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrome": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "Macintosh": "Mac",
    "CrOS": "Chromebook",
    "Linux": "Linux",
}


def describe(user_agent: str) -> str:
    """An app that is not a browser keeps the name that it gave itself."""
    found = [
        next((name for mark, name in names.items() if mark in user_agent), None)
        for names in (BROWSERS, SYSTEMS)
    ]
    is_browser = user_agent.startswith("Mozilla/") and any(found)
    return " · ".join(filter(None, found)) if is_browser else user_agent[:60]
