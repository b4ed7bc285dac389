package org.jadios.cli.bpls;

import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalLong;
import org.jadios.Attribute;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.DatasetInfo;
import org.jadios.Kind;
import org.jadios.MinMax;
import org.jadios.ReadEngine;
import org.jadios.Variable;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.text.BufferedOutput;

/** The listing as JSON, one object on one line. docs/bpls.md lists its keys. A failure ends it unfinished. */
final class JsonListing implements Listing {
    private final ReadEngine in;
    private final BplsArguments arguments;
    private final JsonWriter json;

    JsonListing(ReadEngine in, BplsArguments arguments, BufferedOutput out) {
        this.in = in;
        this.arguments = arguments;
        this.json = new JsonWriter(out);
    }

    @Override
    public void printHeading() {
        // Each line stands alone.
    }

    @Override
    public ListingContents print(OptionalLong step) {
        ListingContents contents = ListingContents.of(in, step, arguments, arguments.has(BplsOption.LONG));
        DatasetInfo info = in.info();
        json.open('{').key("path").string(info.path().toString());
        json.key("format").string(info.format()).key("producer").string(info.producer());
        json.key(step.isPresent() ? "step" : "stepCount").number(step.orElse(in.stepCount()));
        json.key("variables").open('[');
        for (VariableSummary summary : contents.variables()) {
            printVariable(summary);
        }
        json.close(']').key("attributes").open('[');
        for (Attribute attribute : contents.attributes()) {
            printAttribute(attribute);
        }
        json.close(']');
        if (arguments.has(BplsOption.OPERATORS)) {
            json.key("operators").open('[');
            ListingContents.operators(in).forEach(json::string);
            json.close(']');
        }
        json.close('}').endLine();
        return contents;
    }

    @Override
    public boolean failed() {
        return false;
    }

    private void printAttribute(Attribute attribute) {
        json.open('{').key("name").string(attribute.name());
        json.key("type").string(attribute.type().name()).key("value");
        if (attribute.isArray()) {
            json.open('[');
        }
        for (Object value : attribute.values()) {
            json.value(attribute.type(), value);
        }
        if (attribute.isArray()) {
            json.close(']');
        }
        json.close('}');
    }

    private void printVariable(VariableSummary summary) {
        Variable<?> variable = summary.variable();
        boolean local = variable.kind() == Kind.LOCAL_ARRAY;
        json.open('{').key("name").string(variable.name());
        json.key("type").string(variable.type().name());
        json.key("kind").string(variable.kind().toString());
        json.key("steps").numbers(summary.steps());
        json.key(local ? "blockShape" : "shape").open('[');
        for (long extent : summary.extents()) {
            json.literal(extent == VariableSummary.VARIES ? "null" : Long.toString(extent));
        }
        json.close(']');
        variable.unreadableReason().ifPresent(reason -> json.key("unreadable").string(reason));
        if (arguments.has(BplsOption.LONG)) {
            printRange(variable, summary.minMax());
            if (summary.isSingleValue()) {
                json.key("value");
                printElements(variable, summary.singleValue(), 1);
            }
        }
        if (arguments.has(BplsOption.BLOCKS)) {
            printBlocks(summary);
        }
        if (arguments.has(BplsOption.DUMP)) {
            printData(summary, local || arguments.has(BplsOption.BLOCKS));
        }
        json.close('}');
    }

    private void printRange(Variable<?> variable, Optional<MinMax> range) {
        if (range.isPresent()) {
            json.key("min").value(variable.type(), range.get().min());
            json.key("max").value(variable.type(), range.get().max());
        }
    }

    private void printBlocks(VariableSummary summary) {
        Variable<?> variable = summary.variable();
        MinMaxFinder minMaxFinder = new MinMaxFinder(in, variable);
        json.key("blocks").open('[');
        for (long step : summary.steps()) {
            for (Block block : in.blocks(variable, step)) {
                json.open('{').key("step").number(step).key("block").number(block.number());
                json.key("writer").number(block.writer());
                printBox(block.box());
                if (arguments.has(BplsOption.LONG) && variable.type().isReal()) {
                    printRange(variable, minMaxFinder.of(step, block));
                }
                json.close('}');
            }
        }
        json.close(']');
    }

    private void printData(VariableSummary summary, boolean byBlock) {
        Variable<?> variable = summary.variable();
        Box chosen = summary.chosenSteps(arguments.slice());
        json.key("data").open('[');
        for (long index = chosen.start(0); index < chosen.end(0); index++) {
            long step = summary.steps()[(int) index];
            if (!byBlock) {
                json.open('{').key("step").number(step);
                printBoxAndValues(summary.chosenPart(arguments.slice(), step));
                continue;
            }
            for (Block block : in.blocks(variable, step)) {

                json.open('{').key("step").number(step).key("block").number(block.number());
                printBoxAndValues(summary.chosenPart(arguments.slice(), step, block));
            }
        }
        json.close(']');
    }

    private void printBoxAndValues(VariablePart part) {
        printBox(part.box());
        json.key("values").open('[');
        for (Box piece : part.pieces()) {
            printElements(part.variable(), part.with(piece).read(), (int) piece.elementCount());
        }
        json.close(']').close('}');
    }

    private void printBox(Box box) {
        json.key("start").numbers(box.start()).key("count").numbers(box.count());
    }

    private <A> void printElements(Variable<A> variable, Object array, int length) {
        DataType<A, ?> type = variable.type();
        int size = variable.elementSize();
        for (int i = 0; i < length; i++) {
            if (type == DataType.STRUCT) {
                json.string(HexFormat.of().formatHex((byte[]) array, i * size, (i + 1) * size));
            } else {
                json.value(type, type.element(type.arrayClass().cast(array), i));
            }
        }
    }
}
