"""A theme applied to a window's controls, and the few icons, which are drawn."""

from typing import cast

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget

from linkviz.draw.primitives.theme import Theme, faded, ink_on, mixed
from linkviz.gui.state.session import Session

_Role = QPalette.ColorRole
_Shape = list[tuple[float, float]]
_BAR: _Shape = [(3, 3), (5.5, 3), (5.5, 13), (3, 13)]
_LEFT_ICONS: dict[str, list[_Shape]] = {
    "first": [_BAR, [(13, 3), (13, 13), (6, 8)]],
    "back": [[(10, 2), (11.7, 3.7), (7.4, 8), (11.7, 12.3), (10, 14), (4, 8)]],
}
_ICONS: dict[str, list[_Shape]] = {
    **_LEFT_ICONS,
    "last": [[(16 - x, y) for x, y in shape] for shape in _LEFT_ICONS["first"]],
    "forward": [[(16 - x, y) for x, y in shape] for shape in _LEFT_ICONS["back"]],
    "play": [[(4, 2), (14, 8), (4, 14)]],
    "pause": [[(x + shift, y) for x, y in _BAR] for shift in (1, 6.5)],
}


def icon(name: str, theme: Theme) -> QIcon:
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.ink))
        for shape in _ICONS[name]:
            painter.drawPolygon(QPolygonF([QPointF(6 * x, 6 * y) for x, y in shape]))
    return QIcon(pixmap)


def palette(theme: Theme) -> QPalette:
    colours = QPalette(QColor(theme.panel), QColor(theme.panel))
    for roles, colour in (
        ((_Role.Base, _Role.ToolTipBase), theme.paper),
        ((_Role.AlternateBase,), theme.panel),
        ((_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText), theme.ink),
        ((_Role.PlaceholderText,), theme.muted),
        ((_Role.Highlight, _Role.Accent, _Role.Link), theme.accent),
        ((_Role.HighlightedText,), ink_on(QColor(theme.accent))),
        ((_Role.Mid, _Role.Dark), theme.rule),
    ):
        for role in roles:
            colours.setColor(role, QColor(colour))
    for role in _Role.WindowText, _Role.Text, _Role.ButtonText:
        colours.setColor(QPalette.ColorGroup.Disabled, role, faded(theme.ink, 0.4))
    return colours


def apply_sheet(widget: QWidget, sheet: str) -> None:
    if sheet != widget.styleSheet():  # Qt would restyle every widget inside it regardless
        widget.setStyleSheet(sheet)


class StageSize(QObject):
    """Enlarges a part of the window for the stage, once it is in sight.

    Restyling costs by the widget, and nearly all of a window's widgets are out of sight.
    """

    def __init__(self, part: QWidget, session: Session) -> None:
        super().__init__(part)
        self._session = session
        part.installEventFilter(self)
        session.theme_changed.connect(self._follow_theme)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._follow_theme()
        return False

    def _follow_theme(self) -> None:
        part, theme = cast(QWidget, self.parent()), self._session.theme
        # It keeps a sheet of its own afterwards, as taking one away can reset its fonts.
        if part.isVisible() and (theme.is_for_projector or part.styleSheet()):
            apply_sheet(part, style_sheet(theme))


def style_sheet(theme: Theme) -> str:
    def px(size: float) -> str:
        return f"{round(size * theme.scale)}px"

    on_accent = ink_on(QColor(theme.accent)).name()
    tint = faded(theme.accent, 0.14).name(QColor.NameFormat.HexArgb)
    notice = mixed(theme.accent, theme.paper, 0.16).name()
    alarm = mixed(theme.wrong, theme.paper, 0.18).name()
    on_stage = f"""
        QLabel, QAbstractItemView {{ color: {theme.ink}; }}
        Panel QScrollArea > QWidget > QWidget {{ background: {theme.panel}; }}
        Panel QScrollBar {{ width: 0; height: 0; }}
        WhyPanel QLabel[role="heading"] {{ font-size: {px(16)}; }}
        FactsPanel QLabel {{ font-size: {px(20)}; }}
    """
    return f"""
        {on_stage * theme.is_for_projector}
        * {{ font-size: {px(13)}; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
        [role="heading"] {{ font-weight: bold; }}
        [role="muted"] {{ color: {theme.muted}; }}
        [role="error"] {{ color: {theme.wrong}; }}
        [role="sentence"] {{ font-size: {px(14.5 if theme.is_for_projector else 15)}; }}
        [role="title"] {{ font-size: {px(16)}; font-weight: bold; }}
        [role="paper"] {{ background: {theme.paper}; }}
        [role="bar"] {{ border-top: 1px solid {theme.rule}; }}
        [role="notice"] {{ background: {notice}; }}
        [role="alarm"] {{ background: {alarm}; }}
        Notice {{ border: 1px solid {theme.line}; border-radius: {px(6)}; }}
        QPushButton {{
            background: {theme.paper}; border: 1px solid {theme.rule}; border-radius: {px(5)};
            padding: {px(4)} {px(9)};
        }}
        QPushButton:hover, QPushButton:focus {{ border-color: {theme.accent}; }}
        QPushButton:pressed, QPushButton:checked {{
            background: {tint}; border-color: {theme.accent};
        }}
        QPushButton[role="primary"]:enabled {{
            background: {theme.accent}; border-color: {theme.accent}; color: {on_accent};
        }}
        QPushButton[role="primary"]:focus {{ border: 2px solid {theme.ink}; }}
        QPushButton[role="icon"] {{ padding: {px(4)} {px(6)}; qproperty-iconSize: {px(16)}; }}
        QTabWidget::pane {{ border: none; border-top: 1px solid {theme.rule}; }}
        QTabBar::tab {{
            padding: {px(6)} {px(11)}; color: {theme.muted}; border: none;
            border-bottom: {px(3)} solid transparent;
        }}
        QTabBar::tab:selected {{ color: {theme.ink}; border-bottom-color: {theme.accent}; }}
        QTabBar::tab:hover {{ color: {theme.ink}; }}
        QTabBar::tab:selected:focus {{ background: {tint}; }}
        QTabBar[role="workspaces"] {{ font-size: {px(15)}; }}
        QTabBar[role="workspaces"]::tab {{ padding: {px(6)} {px(16)}; }}
        QMenu {{ border: 1px solid {theme.line}; background: {theme.paper}; }}
        QMenu::item:selected:enabled {{ background: {tint}; color: {theme.ink}; }}
        QLineEdit {{
            background: {theme.paper}; border: 1px solid {theme.rule}; border-radius: {px(4)};
            padding: {px(2)};
        }}
        QLineEdit:focus {{ border-color: {theme.accent}; }}
        QRadioButton::indicator {{
            width: 12px; height: 12px; border-radius: 7px; border: 1px solid {theme.muted};
        }}
        QRadioButton::indicator:checked {{ background: {theme.accent}; }}
        QCheckBox::indicator:unchecked {{
            background: {theme.paper}; border: 1px solid {theme.line}; border-radius: 2px;
        }}
        QSlider::groove {{ height: 4px; background: {theme.rule}; border-radius: 2px; }}
        QSlider::handle {{
            width: 14px; margin: -5px 0; background: {theme.accent}; border-radius: 7px;
        }}
        QSlider::handle:focus {{ background: {theme.ink}; }}
        QFileDialog QToolButton {{ background: {theme.rule}; border: none; padding: 3px; }}
        QSplitter::handle {{ background: {theme.rule}; }}
        QPlainTextEdit[role="formula"] {{
            font-size: {px(15)}; border: 1px solid {theme.rule}; border-radius: {px(5)};
            background: {theme.paper};
        }}
        QPlainTextEdit[role="formula"]:focus {{ border-color: {theme.accent}; }}
        QHeaderView::section {{
            background: {theme.panel}; color: {theme.muted}; border: none;
            border-bottom: 1px solid {theme.rule}; padding: {px(3)} {px(6)};
        }}
    """
