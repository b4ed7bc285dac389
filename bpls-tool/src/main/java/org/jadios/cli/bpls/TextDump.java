package org.jadios.cli.bpls;

import java.util.Arrays;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.cli.data.BoxPieces;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.ElementFormat;

/** Prints the data lines of {@code bpls -d}. Each has the index of its first element, followed by some elements. */
final class TextDump {
    private final BplsArguments arguments;
    private final BufferedOutput out;
    private final boolean indexed;
    private final long columns;
    private long column;

    TextDump(BplsArguments arguments, BufferedOutput out) {
        this.arguments = arguments;
        this.out = out;
        this.indexed = !arguments.has(BplsOption.NO_INDEX);
        this.columns = arguments.columns();
    }

    /** Returns how many digits the index {@code extent - 1} has. As in ADIOS2, it is unsigned, so 0 gives 20 digits. */
    static int indexWidth(long extent) {
        return Long.toUnsignedString(extent - 1).length();
    }

    /** Starts a line without data. Under {@code -y} it begins with a semicolon, so that plotting programs skip it. */
    BufferedOutput beginComment() {
        return out.print(indexed ? ' ' : ';');
    }

    /** Prints the index ranges of a box, unless the box is the whole array. */
    void printSlice(Box box, long[] whole) {
        if (Arrays.equals(box.count(), whole)) {
            return;
        }
        beginComment().print("   slice (");
        for (int d = 0; d < box.ndim(); d++) {
            out.print(d == 0 ? "" : ", ").print(box.start(d)).print(':').print(box.end(d) - 1);
        }
        out.println(")");
    }

    void print(DumpedArray dumped) {
        Box box = dumped.box();
        DataType<?, ?> type = dumped.variable().type();
        if (arguments.has(BplsOption.AS_TEXT) && type.size() == 1) {
            printAsText(dumped);
        } else {
            ElementFormat format = arguments.dumpFormat(type);
            Index index = new Index(box);
            for (Box piece : BoxPieces.of(box, dumped.pieceLength())) {
                printElements(format, dumped.read(piece), (int) piece.elementCount(), index);
            }
            endLine();
        }
    }

    /** Ends a line of data that is not full. */
    void endLine() {
        if (column > 0) {
            out.println();
            column = 0;
        }
    }

    private void printElements(ElementFormat format, Object array, int length, Index index) {

        for (int i = 0; i < length; i++) {
            if (column == 0 && indexed) {
                index.print();
            }
            format.print(out, array, i);
            if (++column == columns) {
                out.println();
                column = 0;
                index.advance(columns);
            } else {
                out.print(' ');
            }
        }
    }

    /** Prints each row up to its first zero byte, aligned to the right. */
    private void printAsText(DumpedArray dumped) {
        Box box = dumped.box();
        long rowLength = box.ndim() == 0 ? 1 : box.count(box.ndim() - 1);
        Index index = new Index(box);
        for (Box rows : BoxPieces.of(box, Math.max(rowLength, dumped.pieceLength()))) {
            if (rowLength > dumped.pieceLength()) {
                printLongRow(dumped, rows, index);
                continue;
            }
            byte[] bytes = (byte[]) dumped.read(rows);
            for (int from = 0; from < bytes.length; from += (int) rowLength) {
                int length = textLength(bytes, from, (int) rowLength);
                beginText(index, rowLength, length).write(bytes, from, length);
                out.println("\"");
            }
        }
    }

    /** Prints a row that is longer than a piece. It is read twice, because the padding depends on the text's length. */
    private void printLongRow(DumpedArray dumped, Box row, Index index) {
        BoxPieces pieces = BoxPieces.of(row, dumped.pieceLength());
        long length = 0;
        for (Box piece : pieces) {
            int inPiece = textLength((byte[]) dumped.read(piece), 0, (int) piece.elementCount());
            length += inPiece;
            if (inPiece < piece.elementCount()) {
                break;
            }
        }
        beginText(index, row.elementCount(), length);
        for (Box piece : pieces) {
            int inPiece = (int) Math.min(length, piece.elementCount());
            if (inPiece > 0) {
                out.write((byte[]) dumped.read(piece), 0, inPiece);
                length -= inPiece;
            }
        }
        out.println("\"");
    }

    private BufferedOutput beginText(Index index, long rowLength, long textLength) {
        if (indexed) {
            index.print();
        }
        index.advance(rowLength);
        out.print('"');
        for (long i = textLength; i < rowLength; i++) {
            out.print(' ');
        }
        return out;
    }

    private static int textLength(byte[] bytes, int from, int limit) {
        int length = 0;
        while (length < limit && bytes[from + length] != 0) {
            length++;
        }
        return length;
    }

    /** A position that walks through a box in row-major order. */
    private final class Index {
        private final Box box;
        private final long[] offsets;
        private final int[] widths;

        Index(Box box) {
            this.box = box;
            this.offsets = new long[box.ndim()];
            this.widths = new int[box.ndim()];
            Arrays.setAll(widths, d -> indexWidth(box.end(d)));
        }

        void advance(long elements) {
            if (offsets.length == 0) {
                return;
            }
            int d = offsets.length - 1;
            offsets[d] += elements;
            while (d > 0 && offsets[d] >= box.count(d)) {
                offsets[d - 1] += offsets[d] / box.count(d);
                offsets[d] %= box.count(d);
                d--;
            }
        }

        /** Prints nothing for a single value. */
        void print() {
            if (offsets.length == 0) {
                return;
            }
            out.repeat(' ', 4);
            for (int d = 0; d < offsets.length; d++) {
                out.print(d == 0 ? '(' : ',').print(box.start(d) + offsets[d], widths[d]);
            }
            out.print(')').repeat(' ', 4);
        }
    }
}
