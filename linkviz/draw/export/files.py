"""Figures into files: SVG, PDF and PNG, and GIF and MP4 for films."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from linkviz.draw.export.page import Layout, lay_out
from linkviz.draw.export.painter import painter_for
from linkviz.draw.export.request import LARGEST, POINTS_A_MILLIMETRE, Look, Page
from linkviz.draw.primitives.figure import Figure
from linkviz.draw.primitives.theme import DARK, LIGHT, Theme
from linkviz.formats.files import replacing, write_bytes
from linkviz.runtime.extras import import_extra

Size = tuple[int, int]
DEFAULT_SIZE = 1600, 1000
FILM_SIZE = 960, 600
FRAME_RATE = 20
_DESIGNED_AREA = 800 * 500  # the pixels for which type and lines are sized
_COARSE = 4  # pixels that count as one in looking for ink
_SCREEN_DOTS = 96 / 25.4  # a millimetre, as SVG defines a pixel
_PRINT_DOTS = 600 / 25.4  # a millimetre: 600 dpi, which journals ask of line art


def require_application(offscreen: bool = True) -> None:
    """Fonts need an application, but not a display."""
    if not QApplication.instance():
        QApplication(
            ["linkviz", *(["-platform", "offscreen"] * (offscreen and os.name == "posix"))]
        )


def theme_for(look: Look) -> Theme:
    theme = replace(DARK if look.dark else LIGHT, with_legend=look.legend, with_labels=look.labels)
    return theme.in_greyscale() if look.greyscale else theme


def to_image(figure: Figure, size: Size | Page, theme: Theme = LIGHT) -> QImage:
    if isinstance(size, Page):
        return page_image(figure, lay_out([figure], size, theme), theme)
    return _image(figure, size, _designed(size), theme)


def page_image(figure: Figure, layout: Layout, theme: Theme, dots: float = _PRINT_DOTS) -> QImage:
    """With some `dots` a millimetre, as far as the limit on an image's sides allows."""
    width, height = layout.millimetres.width(), layout.millimetres.height()
    dots = min(dots, LARGEST / max(width, height))
    size = round(width * dots), max(round(height * dots), 1)
    image = _image(layout.printed(figure), size, layout.window.size(), theme)
    image.setDotsPerMeterX(round(1000 * dots))
    image.setDotsPerMeterY(round(1000 * dots))
    return image


def png_bytes(
    figure: Figure, size: Size, theme: Theme = LIGHT, designed: QSizeF | None = None
) -> bytes:
    return _png(_image(figure, size, designed or _designed(size), theme))


def clear_svg(figure: Figure, size: QSizeF, theme: Theme) -> bytes:
    """With no paper behind it."""

    def paint(painter: QPainter, area: QRectF, _: Theme) -> None:
        figure(painter, area, theme)

    return _svg([paint], size, size / _SCREEN_DOTS, replace(theme, paper="transparent"))


def ink_of(figure: Figure, size: QSizeF, theme: Theme) -> QRectF:
    """Roughly, and overlooking a rule along an edge."""
    coarse = _pixels(_image(figure, (size / _COARSE).toSize().toTuple(), size, theme))[1:-1, 1:-1]
    is_inked = (coarse != tuple(bytes.fromhex(theme.paper[1:]))).any(axis=2)
    x, y = (np.flatnonzero(is_inked.any(axis=axis)) * _COARSE for axis in (0, 1))
    if not len(x):
        return QRectF()
    return QRectF(x[0], y[0], x[-1] - x[0] + 3 * _COARSE, y[-1] - y[0] + 3 * _COARSE)


def slides_bytes(slides: Iterable[Figure], size: QSizeF, theme: Theme, title: str) -> bytes:
    return _pdf(slides, size, size / _SCREEN_DOTS, theme, title)


def save_figure(
    pages: Sequence[Figure], path: Path, size: Size | Page, theme: Theme = LIGHT
) -> str:
    """Only a PDF takes more than one page. Returns a warning if type came out too small."""
    layout = lay_out(pages, size, theme) if isinstance(size, Page) else None
    if path.suffix.lower() == ".png":
        image = page_image(pages[0], layout, theme) if layout else to_image(pages[0], size, theme)
        write_bytes(path, _png(image))
    elif layout:
        write = _pdf if path.suffix.lower() == ".pdf" else _svg
        printed = [layout.printed(page) for page in pages]
        write_bytes(path, write(printed, layout.window.size(), layout.millimetres, theme))
    else:
        assert not isinstance(size, Page)
        designed = _designed(size)
        if path.suffix.lower() == ".pdf":
            write_bytes(path, _pdf(pages, designed, designed / _SCREEN_DOTS, theme))
        else:
            write_bytes(path, _svg(pages, designed, QSizeF(*size) / _SCREEN_DOTS, theme))
    return layout.warning if layout else ""


def save_film(
    shots: Iterable[tuple[Figure, int]], path: Path, size: Size, theme: Theme = LIGHT
) -> None:
    """Each shot is a figure and the number of frames for which it is held."""
    size = size[0] // 2 * 2, size[1] // 2 * 2  # as video codecs need
    frames = ((_pixels(to_image(figure, size, theme)), held) for figure, held in shots)
    with replacing(path) as scratch:
        if path.suffix.lower() == ".gif":
            _save_gif(frames, scratch)
        else:
            _save_mp4(frames, scratch, size)


def _designed(size: Size) -> QSizeF:
    return QSizeF(*size) / max(float(np.sqrt(size[0] * size[1] / _DESIGNED_AREA)), 1)


def _paint(painter: QPainter, figure: Figure, designed: QSizeF, theme: Theme) -> None:
    area = QRectF(0, 0, designed.width(), designed.height())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(area.adjusted(0, 0, 1, 1), QColor(theme.paper))
    figure(painter, area, theme)


def _image(figure: Figure, size: Size, designed: QSizeF, theme: Theme) -> QImage:
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(size[0] / designed.width())  # this scales hairlines too
    with painter_for(image, theme) as painter:
        _paint(painter, figure, designed, theme)
    image.setDevicePixelRatio(1)
    # Some screens' type has coloured fringes.
    return image.convertToFormat(QImage.Format.Format_Grayscale8) if theme.is_grey else image


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _pdf(
    pages: Iterable[Figure], designed: QSizeF, millimetres: QSizeF, theme: Theme, title: str = ""
) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("linkviz")
    writer.setTitle(title)
    dpi = 25.4 * designed.width() / millimetres.width()
    writer.setResolution(round(dpi))  # so that a hairline is one of the figure's pixels
    points, exact = millimetres * POINTS_A_MILLIMETRE, QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    if theme.is_grey:  # which a printer's check tells from equal red, green and blue
        writer.setColorModel(QPdfWriter.ColorModel.Grayscale)
    with painter_for(writer, theme) as painter:
        painter.scale(round(dpi) / dpi, round(dpi) / dpi)
        for number, page in enumerate(pages):
            if number:
                writer.newPage()
            _paint(painter, page, designed, theme)
    return bytes(buffer.data().data())


def _svg(pages: Sequence[Figure], designed: QSizeF, millimetres: QSizeF, theme: Theme) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
    generator.setOutputDevice(buffer)
    generator.setTitle("linkviz")
    generator.setResolution(96)
    generator.setSize((millimetres * _SCREEN_DOTS).toSize())
    generator.setViewBox(QRectF(0, 0, designed.width(), designed.height()))
    with painter_for(generator, theme) as painter:
        _paint(painter, pages[0], designed, theme)
    # Qt has rounded the size to whole pixels.
    exact = b'width="%gmm" height="%gmm"' % (millimetres.width(), millimetres.height())
    return re.sub(rb'width="\S+mm" height="\S+mm"', exact, bytes(buffer.data().data()), count=1)


def _pixels(image: QImage) -> NDArray[np.uint8]:
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return pixels[..., 2::-1].copy()


def _save_gif(frames: Iterable[tuple[NDArray[np.uint8], int]], path: Path) -> None:
    from PIL import Image

    images, durations = [], []
    for pixels, held in frames:
        image = Image.fromarray(pixels).quantize(method=Image.Quantize.FASTOCTREE)
        # The octree averages white with its neighbours, which would show on a white slide.
        image.putpalette([255 if level > 252 else level for level in image.getpalette() or []])
        images.append(image)
        durations.append(held * 1000 // FRAME_RATE)
    images[0].save(path, save_all=True, append_images=images[1:], duration=durations, loop=0)


def _save_mp4(frames: Iterable[tuple[NDArray[np.uint8], int]], path: Path, size: Size) -> None:
    av = import_extra("av", "av", "MP4")
    with av.open(str(path), "w") as film:
        stream = film.add_stream("h264", FRAME_RATE, {"preset": "veryfast", "crf": "20"})
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *size, "yuv420p"
        for pixels, held in frames:
            for _ in range(held):
                film.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        film.mux(stream.encode())
