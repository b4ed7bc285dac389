package org.jadios.cli.bpls;

import java.util.List;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Variable;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.ElementFormat;

/** Prints the text of {@code bpls -D} for one variable: its steps and blocks, and with {@code -d} their data. */
final class TextBlockListing {
    private static final int INSTANCE_INDENT = 15;

    private final ReadEngine in;
    private final BplsArguments arguments;
    private final BufferedOutput out;
    private final VariableSummary summary;
    private final Variable<?> variable;
    private final TextDump dump;
    private final ListingValuePrinter values;
    private final MinMaxFinder minMaxFinder;

    /**
     * Whether the format is BP3 or BP4. For those, ADIOS2 prints the dataset's step numbers and takes the column widths
     * from the last step's shape. For the others it numbers the variable's own steps, and uses the first step's shape.
     */
    private final boolean oldFormat;

    /**
     * The extents that set a local array's column widths in BP5, as in ADIOS2: the first block's, then the last dump's.
     */
    private long[] lastSelected = {};

    TextBlockListing(ReadEngine in, BplsArguments arguments, BufferedOutput out, VariableSummary summary) {
        this.in = in;
        this.arguments = arguments;
        this.out = out;
        this.summary = summary;
        this.variable = summary.variable();
        this.dump = new TextDump(arguments, out);
        this.values = new ListingValuePrinter(out);
        this.minMaxFinder = new MinMaxFinder(in, variable);
        this.oldFormat = List.of("BP3", "BP4").contains(in.info().format());
    }

    void print() {
        long[] steps = summary.steps();
        boolean isValue = variable.kind() == Kind.GLOBAL_VALUE;
        Box dumped =
                arguments.has(BplsOption.DUMP) && !isValue ? summary.chosenSteps(arguments.slice()) : Box.ofCount(0);
        long[] shape = shapeForColumns(steps[oldFormat ? steps.length - 1 : 0]);
        int stepWidth = TextDump.indexWidth(oldFormat ? steps[steps.length - 1] + 1 : steps.length);
        try {
            for (int i = 0; i < steps.length; i++) {
                List<Block> blocks = in.blocks(variable, steps[i]);
                if (!arguments.byStep()) {
                    dump.beginComment().print("       step ").print(oldFormat ? steps[i] : i, stepWidth);
                    out.print(": ");
                    if (isValue) {
                        printInstanceCount(steps[i], blocks);
                    }
                    out.println();
                }
                if (!isValue) {
                    printBlocks(steps[i], blocks, shape, i >= dumped.start(0) && i < dumped.end(0));
                } else if (arguments.has(BplsOption.DUMP)) {
                    printInstances(steps[i], blocks);
                }
            }
        } finally {
            dump.endLine();
        }
    }

    /**
     * Returns the shape that sets the column widths. For a joined array ADIOS2 uses the first writer's part of it,
     * except under {@code -t}.
     */
    private long[] shapeForColumns(long step) {
        if (variable.kind() == Kind.LOCAL_ARRAY) {
            return new long[0];
        }
        long[] shape = in.shape(variable, step);
        if (variable.kind() == Kind.JOINED_ARRAY && !arguments.byStep()) {
            int joined = in.definition(variable, step).joinedDimension().orElseThrow();
            List<Block> blocks = in.blocks(variable, step);
            for (Block block : blocks) {
                if (block.writer() == blocks.get(0).writer()) {
                    shape[joined] = block.box().end(joined);
                }
            }
        }
        return shape;
    }

    private void printInstanceCount(long step, List<Block> instances) {
        if (instances.size() == 1) {
            out.print(" = ");
            arguments.dumpFormat(variable.type()).print(out, instance(step, instances.get(0)), 0);
        } else {
            out.print(instances.size()).print(" instances available");
        }
    }

    /** Prints a global value as each writer stored it. */
    private void printInstances(long step, List<Block> instances) {
        ElementFormat format = arguments.dumpFormat(variable.type());
        long columns = arguments.columns() > 0 ? arguments.columns() : Long.MAX_VALUE;
        for (int i = 0; i < instances.size(); i++) {
            if (i % columns == 0 && !arguments.byStep()) {
                out.repeat(' ', INSTANCE_INDENT);
            } else if (i % columns == 0 && !arguments.has(BplsOption.NO_INDEX)) {
                out.print("    (")
                        .print(i, TextDump.indexWidth(instances.size()))
                        .print(")    ");
            }
            format.print(out, instance(step, instances.get(i)), 0);
            out.print((i + 1) % columns == 0 || i + 1 == instances.size() ? '\n' : ' ');
        }
    }

    private Object instance(long step, Block block) {
        return VariablePart.of(in, variable, step, block).read();
    }

    private void printBlocks(long step, List<Block> blocks, long[] shape, boolean withData) {
        boolean local = variable.kind() == Kind.LOCAL_ARRAY;
        if (local && !blocks.isEmpty() && (oldFormat || lastSelected.length == 0)) {
            lastSelected = blocks.get(0).box().count();
        }
        long[] widest = local ? lastSelected : shape;
        for (Block block : blocks) {
            dump.beginComment().print("         block ").print(block.number(), TextDump.indexWidth(blocks.size()));
            printPlace(block.box(), widest, local);
            if (arguments.has(BplsOption.LONG) && variable.type().isReal()) {
                values.printRange(variable.type(), minMaxFinder.of(step, block));
            }
            out.println();
            if (withData && block.box().elementCount() > 0) {
                VariablePart part = summary.chosenPart(arguments.slice(), step, block);
                if (!local) {
                    dump.printSlice(part.box(), block.box().count());
                }
                dump.print(DumpedArray.of(part));
                lastSelected = part.box().count();
            }
        }
    }

    private void printPlace(Box box, long[] widest, boolean local) {
        out.print(": [");
        for (int d = 0; d < box.ndim(); d++) {
            int width = TextDump.indexWidth(d < widest.length ? widest[d] : 1);
            out.print(d == 0 ? "" : ", ");
            if (box.count(d) == 0) {
                out.print("null").repeat(' ', 2 * width + 1 - "null".length());
            } else {
                out.print(box.start(d), local ? 0 : width).print(':').print(box.end(d) - 1, width);
            }
        }
        out.print(']');
    }
}
