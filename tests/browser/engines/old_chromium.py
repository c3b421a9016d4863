"""A window of Qt 5's web engine, which is Chromium 87. The system's Python runs this file."""

import sys

from PyQt5.QtCore import QUrl
from PyQt5.QtWebEngineWidgets import QWebEnginePage, QWebEngineProfile, QWebEngineView
from PyQt5.QtWidgets import QApplication

application = QApplication(sys.argv)
view = QWebEngineView()
# A profile without a name stores nothing.
view.setPage(QWebEnginePage(QWebEngineProfile(application), view))
view.resize(1280, 720)
view.load(QUrl("about:blank"))
view.show()
application.exec_()
