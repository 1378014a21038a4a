"""Messages for a missing tool or network. course.py imports them before anything is installed."""

NO_NODE = (
    "Building the book needs Node.js 20 or later, with npm, and they were not found. Install "
    "them from https://nodejs.org and run the same command in a new terminal. The notebooks "
    "work without them: python course.py notebooks"
)
NO_NETWORK = "Check your internet connection or proxy settings, and run the same command again."
