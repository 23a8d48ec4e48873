"""Writes the samples on which macOS's readers prove themselves.

Needs Pillow, pypdf, the DejaVu fonts and `cryptography`.
"""

from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from mailspur.documents.macos import SAMPLES

TEXT = "Invoice 4827 for the garden"


def names(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def write_pictures():
    image = Image.new("L", (1200, 400), "white")
    font = ImageFont.truetype("DejaVuSans.ttf", 56)
    ImageDraw.Draw(image).text((600, 200), TEXT, fill="black", font=font, anchor="mm")
    image.save(SAMPLES / "photo.png")
    image.save(SAMPLES / "scan.pdf", resolution=150)


def write_encrypted_pdf():
    writer = PdfWriter()
    page = writer.add_blank_page(400, 200)
    font = names(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    page[NameObject("/Resources")] = names(Font=names(F1=font))
    content = ContentStream(None, writer)
    content.set_data(f"BT /F1 18 Tf 40 100 Td ({TEXT}) Tj ET".encode())
    page.replace_contents(content)
    writer.encrypt(user_password="", owner_password="owner", algorithm="AES-128")
    writer.write(SAMPLES / "encrypted.pdf")


if __name__ == "__main__":
    write_pictures()
    write_encrypted_pdf()
    (SAMPLES / "text.rtf").write_text(f"{{\\rtf1\\ansi {TEXT}\\par}}\n")
