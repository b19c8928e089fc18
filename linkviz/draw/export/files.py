"""Figures into files: SVG, PDF and PNG, and GIF and MP4 for films."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from linkviz.draw.primitives.figure import Figure
from linkviz.draw.primitives.theme import LIGHT, Theme
from linkviz.formats.files import replacing, write_bytes
from linkviz.runtime.extras import import_extra

Size = tuple[int, int]
DEFAULT_SIZE = 1600, 1000
FILM_SIZE = 960, 600
FRAME_RATE = 20
_DESIGNED_AREA = 800 * 500  # the pixels for which type and lines are sized


def require_application(offscreen: bool = True) -> None:
    """Fonts need an application, but not a display."""
    if not QApplication.instance():
        QApplication(
            ["linkviz", *(["-platform", "offscreen"] * (offscreen and os.name == "posix"))]
        )


def to_image(figure: Figure, size: Size, theme: Theme = LIGHT) -> QImage:
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_magnification(size))  # this scales hairlines too
    with QPainter(image) as painter:
        _paint(painter, figure, size, theme)
    image.setDevicePixelRatio(1)
    return image


def png_bytes(figure: Figure, size: Size, theme: Theme = LIGHT) -> bytes:
    buffer = QBuffer()
    to_image(figure, size, theme).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def save_figure(pages: Sequence[Figure], path: Path, size: Size, theme: Theme = LIGHT) -> None:
    """Only a PDF takes more than one page."""
    if path.suffix.lower() == ".png":
        write_bytes(path, png_bytes(pages[0], size, theme))
        return
    buffer, designed = QBuffer(), QSizeF(*size) / _magnification(size)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device = (
        _pdf(buffer, designed) if path.suffix.lower() == ".pdf" else _svg(buffer, size, designed)
    )
    with QPainter(device) as painter:
        for number, page in enumerate(pages):
            if number and isinstance(device, QPdfWriter):
                device.newPage()
            _paint(painter, page, size, theme)
    write_bytes(path, bytes(buffer.data().data()))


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


def _magnification(size: Size) -> float:
    return max(float(np.sqrt(size[0] * size[1] / _DESIGNED_AREA)), 1)


def _paint(painter: QPainter, figure: Figure, size: Size, theme: Theme) -> None:
    area = QRectF(0, 0, *(side / _magnification(size) for side in size))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(area.adjusted(0, 0, 1, 1), QColor(theme.paper))
    figure(painter, area, theme)


def _pdf(buffer: QBuffer, designed: QSizeF) -> QPaintDevice:
    writer = QPdfWriter(buffer)
    writer.setCreator("linkviz")
    writer.setResolution(96)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(designed * 72 / 96, QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    return writer


def _svg(buffer: QBuffer, size: Size, designed: QSizeF) -> QPaintDevice:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
    generator.setOutputDevice(buffer)
    generator.setTitle("linkviz")
    generator.setResolution(96)
    generator.setSize(QSize(*size))
    generator.setViewBox(QRectF(0, 0, designed.width(), designed.height()))
    return generator


def _pixels(image: QImage) -> NDArray[np.uint8]:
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
