package org.jadios.cli.jadios.dump;

import java.io.ByteArrayOutputStream;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.cli.data.BoxPieces;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.ElementFormat;
import org.jadios.cli.text.TypeCategory;

/**
 * Prints array elements for {@code jadios dump} as h5dump does, in wrapped lines that each begin with the index of
 * their first element: {@code (2,0): 1.5, 2, 2.5,}.
 */
final class DdlDataPrinter {
    /** In a subset, h5dump puts no comma after the last element of each 2-D plane. */
    enum Planes {
        JOINED,
        APART
    }

    /** An element's text, held back until it is known whether it fits on the line. */
    private static final class ElementText extends ByteArrayOutputStream {
        void moveTo(BufferedOutput out) {
            out.write(buf, 0, count);
            count = 0;
        }

        int length() {
            return count;
        }
    }

    private final BufferedOutput out;
    private final String realFormat;

    /** h5dump's lines end one indentation short of the width. */
    private final long limit;

    private final ElementText element = new ElementText();
    private final BufferedOutput toElement = new BufferedOutput(element, "memory");

    private TypeCategory category = TypeCategory.INTEGER;
    private ElementFormat format = ElementFormat.of(DataType.INT8);

    private Box box = Box.ofCount();
    private int indent;
    private long rowLength;
    private long runLength;
    private long position;
    private long leftInRow;
    private long column;

    DdlDataPrinter(BufferedOutput out, String realFormat, int width) {
        this.out = out;
        this.realFormat = realFormat;
        this.limit = width == 0 ? Long.MAX_VALUE : width - DdlPrinter.INDENT;
    }

    /** Begins a box, all of whose elements {@link #add} must then be given in row-major order. */
    void begin(DataType<?, ?> type, Box elements, int margin, Planes planes) {
        category = TypeCategory.of(type);
        String inner = " ".repeat(margin + 2 * DdlPrinter.INDENT);
        format = switch (category) {
            case REAL -> ElementFormat.of(type, realFormat);
            case COMPLEX ->
                ElementFormat.of(
                        type,
                        "{\n" + inner + realFormat + ",\n" + inner + realFormat + "\n"
                                + inner.substring(DdlPrinter.INDENT) + "}");
            default -> ElementFormat.of(type);
        };

        box = elements;
        indent = margin;
        int last = box.ndim() - 1;
        rowLength = last < 0 || category == TypeCategory.COMPLEX ? 1 : box.count(last);
        runLength = planes == Planes.APART && last >= 2 ? box.count(last) * box.count(last - 1) : box.elementCount();
        position = 0;
        leftInRow = 0;
    }

    /** Adds the first elements of an array of the type's array class. */
    void add(Object array, int count) {
        for (int i = 0; i < count; i++) {
            formatElement(array, i);
            if ((position + 1) % runLength != 0) {
                toElement.print(',');
            }
            toElement.flush();
            if (leftInRow == 0 || column + 1 + element.length() > limit) {
                beginLine();
            }
            column += 1 + element.length();
            element.moveTo(out.print(' '));
            leftInRow--;
            if (++position == box.elementCount()) {
                out.println();
            }
        }
    }

    private void formatElement(Object array, int index) {
        if (category == TypeCategory.STRING) {
            toElement.print(DisplayText.quote(((String[]) array)[index]));
        } else {
            format.print(toElement, array, index);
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
        for (long index : box.ndim() == 0 ? new long[1] : BoxPieces.indexAt(box, position)) {
            label.append(index).append(',');
        }
        label.setCharAt(label.length() - 1, ')');
        out.repeat(' ', indent).print(label.append(':').toString());
        column = (long) indent + label.length();
    }
}
