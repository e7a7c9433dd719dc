"""From words to requests. One set of sentences is the parser, the grammar and the endpointer."""
