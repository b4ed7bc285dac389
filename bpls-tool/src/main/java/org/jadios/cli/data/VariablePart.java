package org.jadios.cli.data;

import java.util.ArrayList;
import java.util.List;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;

/**
 * A box of one variable at one step of an open dataset. The commands read all data through it.
 *
 * @param in the dataset
 * @param variable the variable
 * @param step the step
 * @param block the block that the box is relative to, or {@link #WHOLE}
 * @param box the elements
 */
public record VariablePart(ReadEngine in, Variable<?> variable, long step, int block, Box box) {
    /** The block number that stands for the whole array. */
    public static final int WHOLE = -1;

    private static final int PIECE_BYTES = 4 << 20;
    private static final int ASSUMED_STRING_BYTES = 256;

    /** Returns all of a variable at a step: a part for each block of a local array, and one part for any other. */
    public static List<VariablePart> all(ReadEngine in, Variable<?> variable, long step) {
        if (variable.kind() != Kind.LOCAL_ARRAY) {
            return List.of(of(in, variable, step));
        }
        List<VariablePart> parts = new ArrayList<>();
        for (Block block : in.blocks(variable, step)) {
            parts.add(of(in, variable, step, block));
        }
        return parts;
    }

    /** Returns all of a variable that is not a local array. */
    public static VariablePart of(ReadEngine in, Variable<?> variable, long step) {
        return new VariablePart(in, variable, step, WHOLE, Box.ofCount(in.shape(variable, step)));
    }

    /** Returns all of one block. */
    public static VariablePart of(ReadEngine in, Variable<?> variable, long step, Block block) {
        return new VariablePart(
                in, variable, step, block.number(), Box.ofCount(block.box().count()));
    }

    /** Returns how many elements some parts hold, as a measure of work. */
    public static double elementCount(List<VariablePart> parts) {
        return parts.stream()
                .mapToDouble(part -> (double) part.box.elementCount())
                .sum();
    }

    /** Returns another box of the same array or block. */
    public VariablePart with(Box other) {
        return new VariablePart(in, variable, step, block, other);
    }

    /** Returns the part of a whole array or block that a start and count select. Fails if they reach outside it. */
    public VariablePart narrowedTo(StartAndCount slice) {
        return with(slice.inside(box.count(), toString()));
    }

    /** Returns the box split into pieces of at most 4 MiB, or of one element if that is larger. */
    public BoxPieces pieces() {
        return BoxPieces.of(box, pieceLength());
    }

    /** Returns the most elements that should be read at once. */
    public int pieceLength() {
        int size = variable.type() == DataType.STRING ? ASSUMED_STRING_BYTES : variable.elementSize();
        return Math.max(1, PIECE_BYTES / Math.max(Long.BYTES, size));
    }

    /** Returns the elements in an array of the type's array class. */
    public Object read() {
        return in.get(variable, selection());
    }

    /** Returns the stored bytes of the elements, which are strings. */
    public byte[][] readStringBytes() {
        return in.get(in.variable(variable.name(), DataType.STRING_BYTES), selection());
    }

    /** Returns the selection that reads this part. */
    public Selection selection() {
        if (block == WHOLE) {
            return (box.ndim() == 0 ? Selection.all() : Selection.box(box)).atStep(step);
        }
        return (variable.kind().isValue() ? Selection.block(block) : Selection.block(block, box)).atStep(step);
    }

    /** Returns the step and the block as text for a message. */
    public String place() {
        return "step " + step + (block == WHOLE ? "" : ", block " + block);
    }

    @Override
    public String toString() {
        return "'" + variable.name() + "' at " + place() + " in " + in.info().path();
    }
}
