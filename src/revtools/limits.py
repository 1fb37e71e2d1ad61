"""Sizes past which input is refused. Each is far above what essays, theses or a school's downloads need."""

LINE_BYTES = 64 * 2**20
NESTING = 64
DRAFT_CHARACTERS = 2_000_000
DRAFT_SENTENCES = 50_000
FILE_BYTES = 100 * 2**20
UNPACKED_BYTES = 500 * 2**20
ZIP_FILES = 100_000
DOCUMENT_TAGS = 3_000_000
PDF_PAGES = 2_000
TABLE_CELLS = 50_000_000
