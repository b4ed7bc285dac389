package org.jadios.cli.jadios.dump;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.cli.data.Slabs;
import org.jadios.cli.jadios.common.Quoting;
import org.jadios.cli.text.ElementFormat;
import org.jadios.cli.text.Family;
import org.jadios.cli.text.Output;

/** Fills lines with elements, each line led by the index of its first: {@code (2,0): 1.5, 2, 2.5,}. */
final class DataLines {
    /** In a subset, h5dump puts no comma after the last element of each 2-D plane. */
    enum Planes {
        JOINED,
        APART
    }

    /** An element's text, held back until it is known whether it fits on the line. */
    private static final class Word extends ByteArrayOutputStream {
        void moveTo(Output out) {
            out.write(buf, 0, count);
            count = 0;
        }

        int length() {
            return count;
        }
    }

    private final Output out;
    private final String realFormat;

    /** h5dump's lines end one indentation short of the width. */
    private final long limit;

    private final Word word = new Word();
    private final Output toWord = new Output(word, "memory");

    private Family family = Family.INTEGER;
    private ElementFormat format = ElementFormat.of(DataType.INT8);
    private int structSize;
    private Box box = Box.ofCount();
    private int indent;
    private long rowLength;
    private long runLength;
    private long position;
    private long leftInRow;
    private long column;

    DataLines(Output out, String realFormat, int width) {
        this.out = out;
        this.realFormat = realFormat;
        this.limit = width == 0 ? Long.MAX_VALUE : width - Ddl.INDENT;
    }

    /** Begins a box, all of whose elements {@link #add} must then be given in row-major order. */
    void begin(DataType<?, ?> type, int elementSize, Box elements, int margin, Planes planes) {
        family = Family.of(type);
        String inner = " ".repeat(margin + 2 * Ddl.INDENT);
        format = switch (family) {
            case REAL -> ElementFormat.of(type, realFormat);
            case COMPLEX ->
                ElementFormat.of(
                        type,
                        "{\n" + inner + realFormat + ",\n" + inner + realFormat + "\n" + inner.substring(Ddl.INDENT)
                                + "}");
            default -> ElementFormat.of(type);
        };
        structSize = elementSize;
        box = elements;
        indent = margin;
        int last = box.ndim() - 1;
        rowLength = last < 0 || family == Family.COMPLEX ? 1 : box.count(last);
        runLength = planes == Planes.APART && last >= 2 ? box.count(last) * box.count(last - 1) : box.elementCount();
        position = 0;
        leftInRow = 0;
    }

    /** Adds the first elements of an array of the type's array class. */
    void add(Object array, int count) {
        for (int i = 0; i < count; i++) {
            spell(array, i);
            if ((position + 1) % runLength != 0) {
                toWord.print(',');
            }
            toWord.flush();
            if (leftInRow == 0 || column + 1 + word.length() > limit) {
                beginLine();
            }
            column += 1 + word.length();
            word.moveTo(out.print(' '));
            leftInRow--;
            if (++position == box.elementCount()) {
                out.println();
            }
        }
    }

    private void spell(Object array, int index) {
        switch (family) {
            case STRING -> toWord.print(Quoting.quote(((String[]) array)[index]));
            case STRUCT ->
                toWord.print(HexFormat.ofDelimiter(":")
                        .formatHex((byte[]) array, index * structSize, (index + 1) * structSize));
            default -> format.print(toWord, array, index);
        }
    }

    private void beginLine() {
        if (position > 0) {
            out.println();
        }
        if (leftInRow == 0) {
            leftInRow = rowLength;
        }
        StringBuilder label = new StringBuilder("(");
        for (long index : box.ndim() == 0 ? new long[1] : Slabs.indexAt(box, position)) {
            label.append(index).append(',');
        }
        label.setCharAt(label.length() - 1, ')');
        out.repeat(' ', indent).print(label.append(':').toString());
        column = (long) indent + label.length();
    }
}
