"""A finished papercut and its files, all at true size."""

from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageColor

from danqing.artwork import CUT_SUFFIXES, SUFFIXES, Artwork, Layer
from danqing.masks import SUBPIXEL_BITS
from danqing.papercut.pattern import Pattern
from danqing.resizing import resize

MM_PER_INCH = 25.4
DRAWN_PIXELS = 4000**2  # Smaller pictures are drawn larger and shrunk, which smooths their edges.


class Papercut(Artwork):
    """Its picture is only drawn if it is asked for, since a cutter needs none."""

    suffixes = (*SUFFIXES, *CUT_SUFFIXES)

    def __init__(
        self,
        pattern: Pattern,
        colour: str,
        pixels: tuple[int, int],
        inputs: tuple[Path, ...],
        notes: tuple[str, ...],
    ) -> None:
        dpi = pixels[0] / pattern.size[0] * MM_PER_INCH
        super().__init__((), (dpi, dpi), inputs, notes)
        self._pattern, self._colour, self._pixels = pattern, colour, pixels
        self.outlines, self.size_mm, self.cut_outs = pattern.loops, pattern.size, len(pattern.loops) - 1

    @property
    def narrowest_strip_mm(self) -> float:
        return self._pattern.narrowest_strip

    @property
    def report(self) -> str:
        size = " × ".join(f"{round(side, 1):g}" for side in self.size_mm)
        strip = f"Narrowest strip {self.narrowest_strip_mm:.1f} mm."
        return f"{size} mm, one piece. {strip} {self.cut_outs} cut-outs. {super().report}".strip()

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        width, height = self._pixels
        finer = int(np.clip(np.sqrt(DRAWN_PIXELS / width / height), 1, 6))
        scale = finer * np.array(self._pixels) / self.size_mm
        loops = [np.rint((loop * scale - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32) for loop in self.outlines]
        cover = cv2.fillPoly(
            np.zeros((height * finer, width * finer), np.uint8), loops, 255, shift=SUBPIXEL_BITS
        )
        planes = [np.full((height, width), value, np.uint8) for value in ImageColor.getrgb(self._colour)]
        return (Layer("paper", cv2.merge([*planes, resize(cover, (height, width))])),)

    def _write(self, path: Path, suffix: str) -> None:
        writers = {".svg": self._write_svg, ".dxf": self._write_dxf, ".pdf": self._write_pdf}
        if suffix in writers:
            writers[suffix](path)
        else:
            super()._write(path, suffix)

    def _upright(self) -> list[np.ndarray]:
        """With y running up, as in DXF and PDF."""
        return [(loop * (1, -1) + (0, self.size_mm[1])).round(3) for loop in self.outlines]

    def _write_svg(self, path: Path) -> None:
        width, height = (f"{np.ceil(round(side * 1000, 3)) / 1000:.10g}" for side in self.size_mm)
        loops = (
            ("M%.3f %.3fL" + "%.3f %.3f " * (len(loop) - 1) + "Z") % tuple(loop.flat)
            for loop in self.outlines
        )
        path.write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
            f'viewBox="0 0 {width} {height}">\n'
            f'<path fill="{self._colour}" fill-rule="evenodd" d="{" ".join(loops)}"/>\n</svg>\n'
        )

    def _write_dxf(self, path: Path) -> None:
        import ezdxf.filemanagement  # slow to import
        import ezdxf.units

        document = ezdxf.filemanagement.new("R2010", units=ezdxf.units.MM)
        # Holes come first, so that the sheet is still held while they are cut.
        for loop in self._upright()[::-1]:
            document.modelspace().add_lwpolyline(loop.tolist(), "xy", close=True)
        document.saveas(path)

    def _write_pdf(self, path: Path) -> None:
        from reportlab.lib.units import mm  # slow to import
        from reportlab.pdfgen.canvas import FILL_EVEN_ODD, Canvas

        canvas = Canvas(str(path), (self.size_mm[0] * mm, self.size_mm[1] * mm), invariant=True)
        canvas.setViewerPreference("PrintScaling", "None")
        canvas.setTitle("Papercut")
        canvas.setFillColor(self._colour)
        outline = canvas.beginPath()
        for loop in self._upright():
            first, *rest = (loop * mm).tolist()
            outline.moveTo(*first)
            for point in rest:
                outline.lineTo(*point)
            outline.close()
        canvas.drawPath(outline, stroke=0, fill=1, fillMode=FILL_EVEN_ODD)
        canvas.save()
