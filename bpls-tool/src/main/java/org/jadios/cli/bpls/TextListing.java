package org.jadios.cli.bpls;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Variable;
import org.jadios.cli.data.StructFields;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.Console;

/**
 * Prints the default output of {@code bpls}, exactly as ADIOS2 2.12.1's bpls does. Scripts parse this text, so its
 * spacing and its quirks are kept. For example, headings go to the standard output even when the rest goes to a file.
 */
final class TextListing implements Listing {
    private static final int MIN_TYPE_WIDTH = 7;
    private static final int MIN_NAME_WIDTH = 4;

    private final ReadEngine in;
    private final BplsArguments arguments;
    private final Console console;
    private final BufferedOutput out;
    private final ListingValuePrinter values;
    private final TextDump dump;
    private boolean failed;

    /** One variable or attribute in the listing. {@code rest} prints everything that follows its name. */
    private record Entry(DataType<?, ?> type, String name, Runnable rest) {}

    TextListing(ReadEngine in, BplsArguments arguments, Console console, BufferedOutput out) {
        this.in = in;
        this.arguments = arguments;
        this.console = console;
        this.out = out;
        this.values = new ListingValuePrinter(out);
        this.dump = new TextDump(arguments, out);
    }

    @Override
    public void printHeading() {
        if (!arguments.has(BplsOption.VERBOSE)) {
            return;
        }
        BufferedOutput headings = console.out().println("File info:");
        if (!arguments.byStep()) {
            headings.print("  of variables:  ").print(in.variables().size()).println();
            headings.print("  of attributes: ").print(in.attributes().size()).println();
        }
        if (arguments.has(BplsOption.LONG)) {
            headings.println("  statistics:    Min / Max ");
        }
        headings.println();
    }

    @Override
    public ListingContents print(OptionalLong step) {
        ListingContents contents = ListingContents.of(in, step, arguments, showsValues());
        if (step.isPresent()) {
            console.out().print("Step ").print(step.getAsLong()).println(":");
        }
        int typeWidth = MIN_TYPE_WIDTH;
        int nameWidth = MIN_NAME_WIDTH;
        for (Variable<?> variable : contents.allVariables()) {
            typeWidth = Math.max(typeWidth, variable.type().name().length());
            nameWidth = Math.max(nameWidth, bytes(variable.name()).length);
        }
        for (Attribute attribute : contents.allAttributes()) {
            typeWidth = Math.max(typeWidth, attribute.type().name().length());
            nameWidth = Math.max(nameWidth, bytes(attribute.name()).length);
        }
        for (Entry entry : entries(contents)) {
            String type = entry.type().name();
            dump.beginComment().print(' ').print(type).repeat(' ', typeWidth - type.length() + 2);
            out.print(entry.name()).repeat(' ', nameWidth - bytes(entry.name()).length + 2);
            entry.rest().run();
        }
        if (arguments.has(BplsOption.OPERATORS)) {
            console.out().println("Operators used in this file:");
            for (String operator : ListingContents.operators(in)) {
                console.out().print(" * ").println(operator);
            }
        }
        return contents;
    }

    @Override
    public boolean failed() {
        return failed;
    }

    /** ADIOS2 shows no values under {@code -t}, not even with {@code -l}. */
    private boolean showsValues() {
        return arguments.has(BplsOption.LONG) && (arguments.has(BplsOption.FOLLOW) || !arguments.byStep());
    }

    private List<Entry> entries(ListingContents contents) {
        List<Entry> entries = new ArrayList<>();
        for (VariableSummary summary : contents.variables()) {
            entries.add(new Entry(summary.variable().type(), summary.variable().name(), () -> printVariable(summary)));
        }
        for (Attribute attribute : contents.attributes()) {
            entries.add(new Entry(attribute.type(), attribute.name(), () -> printAttribute(attribute)));
        }
        entries.sort((a, b) -> Arrays.compareUnsigned(bytes(a.name()), bytes(b.name())));
        return entries;
    }

    private static byte[] bytes(String name) {
        return name.getBytes(StandardCharsets.UTF_8);
    }

    private void printAttribute(Attribute attribute) {
        out.print("attr");
        if (arguments.has(BplsOption.LONG) || arguments.has(BplsOption.DUMP)) {
            boolean isXml = attribute.name().toLowerCase(Locale.ROOT).endsWith("xml");
            out.print(attribute.isArray() ? "   = {" : "   = ");
            String separator = "";
            for (Object value : attribute.values()) {
                out.print(separator);
                String xml = value instanceof String text && isXml ? XmlLayout.of(text) : null;
                if (xml == null) {
                    values.print(attribute.type(), value);
                } else {
                    out.println().print(xml);
                }
                separator = ", ";
            }
            out.print(attribute.isArray() ? "}" : "");
        }
        out.println();
    }

    private void printVariable(VariableSummary summary) {
        try {
            printSignature(summary);
            if (StructFields.hasFields(summary.variable())) {
                // The blocks and the data are shown with each field.
                return;
            }
            boolean local = summary.variable().kind() == Kind.LOCAL_ARRAY;
            if (arguments.has(BplsOption.BLOCKS) || (local && arguments.has(BplsOption.DUMP))) {
                new TextBlockListing(in, arguments, out, summary).print();
            } else if (arguments.has(BplsOption.DUMP)) {
                printData(summary);
            }
        } catch (AdiosException e) {
            dump.endLine();
            out.flush();
            console.report(e, BplsExitCode.FAILURE);
            failed = true;
        }
        if (arguments.has(BplsOption.DUMP) && !arguments.has(BplsOption.BLOCKS)) {
            out.println();
        }
    }

    private void printSignature(VariableSummary summary) {
        Variable<?> variable = summary.variable();
        if (summary.steps().length > 1) {
            out.print(summary.steps().length).print('*');
        }
        if (variable.kind() == Kind.GLOBAL_VALUE) {
            out.print("scalar");
        } else {
            if (variable.kind() == Kind.LOCAL_ARRAY) {
                out.print('[').print(extent(summary.blockCount())).print("]*");
            }
            String separator = "";
            out.print('{');
            for (long extent : summary.extents()) {
                out.print(separator).print(extent(extent));
                separator = ", ";
            }
            out.print('}');
        }
        try {
            if (showsValues() && summary.isSingleValue()) {
                Object value = summary.singleValue();
                out.print(" = ");
                values.printFirst(variable.type(), value);
            } else if (showsValues() && variable.type().isReal()) {
                values.printRange(variable.type(), summary.minMax());
            }
        } finally {
            out.println();
        }
    }

    private static String extent(long extent) {
        return extent == VariableSummary.VARIES ? "__" : Long.toString(extent);
    }

    /** Prints the chosen steps as one array, or one by one if their shapes differ. */
    private void printData(VariableSummary summary) {
        long[] steps = summary.steps();
        Variable<?> variable = summary.variable();
        if (steps.length == 1) {
            VariablePart part = summary.chosenPart(arguments.slice(), steps[0]);
            dump.printSlice(part.box(), in.shape(variable, steps[0]));
            dump.print(DumpedArray.of(part));
            return;
        }
        Box chosen = summary.chosenSteps(arguments.slice());
        boolean sameShape = Arrays.stream(summary.extents()).noneMatch(extent -> extent == VariableSummary.VARIES);
        long stride = sameShape ? chosen.count(0) : 1;
        for (long index = chosen.start(0); index < chosen.end(0); index += stride) {
            long step = steps[(int) index];
            DumpedArray dumped =
                    DumpedArray.of(summary.chosenPart(arguments.slice(), step), steps, Box.of(index, stride));
            dump.printSlice(dumped.box(), DumpedArray.prepend(steps.length, in.shape(variable, step)));
            dump.print(dumped);
        }
    }
}
