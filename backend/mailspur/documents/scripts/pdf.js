// The text of a PDF, by PDFKit, which tries the empty password by itself.
// Arguments: the file's path, and the most pages to read.
ObjC.import("Foundation");
ObjC.import("PDFKit");

function run(argv) {
  const [path, mostPages] = argv;
  const pdf = $.PDFDocument.alloc.initWithURL($.NSURL.fileURLWithPath(path));
  if (pdf.isNil()) throw new Error("PDFKit could not open the file");
  if (pdf.isLocked) return JSON.stringify({ locked: true });

  const pageCount = Number(pdf.pageCount);
  const pages = [];
  for (let index = 0; index < Math.min(pageCount, Number(mostPages)); index++) {
    pages.push(ObjC.unwrap(pdf.pageAtIndex(index).string) || "");
  }
  return JSON.stringify({ locked: false, pages, pageCount });
}
