// The text that Vision sees in an image, or in the pages of a PDF.
// Arguments: the file's path, the most pages to read, "pdf" or "image", "accurate" or "fast", and
// the first page to read, counted from 0.
ObjC.import("Foundation");
ObjC.import("AppKit");
ObjC.import("PDFKit");
ObjC.import("Vision");

const LEVELS = { accurate: 0, fast: 1 };
const MEDIA_BOX = 0;
const LONGEST_SIDE = 2400; // In pixels: about 200 to the inch on A4.

function run(argv) {
  const [path, mostPages, kind, level, firstPage] = argv;
  const url = $.NSURL.fileURLWithPath(path);
  if (kind === "image") {
    const handler = $.VNImageRequestHandler.alloc.initWithURLOptions(url, $({}));
    return JSON.stringify({ locked: false, pages: [recognize(handler, level)], pageCount: 1 });
  }

  const pdf = $.PDFDocument.alloc.initWithURL(url);
  if (pdf.isNil()) throw new Error("PDFKit could not open the file");
  if (pdf.isLocked) return JSON.stringify({ locked: true });

  const pageCount = Number(pdf.pageCount);
  const size = $.NSMakeSize(LONGEST_SIDE, LONGEST_SIDE);
  const pages = [];
  const end = Math.min(pageCount, Number(firstPage) + Number(mostPages));
  for (let index = Number(firstPage); index < end; index++) {
    const image = pdf.pageAtIndex(index).thumbnailOfSizeForBox(size, MEDIA_BOX).TIFFRepresentation;
    const handler = $.VNImageRequestHandler.alloc.initWithDataOptions(image, $({}));
    pages.push(recognize(handler, level));
  }
  return JSON.stringify({ locked: false, pages, pageCount });
}

function recognize(handler, level) {
  const request = $.VNRecognizeTextRequest.alloc.init;
  request.recognitionLevel = LEVELS[level];
  if (request.respondsToSelector("setAutomaticallyDetectsLanguage:")) {
    request.automaticallyDetectsLanguage = true; // From macOS 13.
  }
  // A request that has failed has no results, and must not pass for a blank page.
  const succeeded = handler.performRequestsError($.NSArray.arrayWithObject(request), $());
  if (!succeeded || request.results.isNil()) throw new Error("Vision could not read the image");

  const lines = [];
  for (let index = 0; index < Number(request.results.count); index++) {
    const best = request.results.objectAtIndex(index).topCandidates(1).firstObject;
    if (!best.isNil()) lines.push(ObjC.unwrap(best.string));
  }
  return lines.join("\n");
}
