package org.jadios.cli.bpls;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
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
import org.jadios.cli.data.StructFields;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.JsonLines;

/**
 * Prints the output of {@code bpls --json}: one JSON object per line, with the keys that docs/bpls.md lists.
 */
final class JsonListing implements Listing {
    private final ReadEngine in;
    private final BplsArguments arguments;
    private final BufferedOutput out;

    JsonListing(ReadEngine in, BplsArguments arguments, BufferedOutput out) {
        this.in = in;
        this.arguments = arguments;
        this.out = out;
    }

    @Override
    public void printHeading() {
        // JSON output has no heading: each line is a complete object.
    }

    @Override
    public ListingContents print(OptionalLong step) {
        ListingContents contents = ListingContents.of(in, step, arguments, arguments.has(BplsOption.LONG));
        JsonLines.print(out, json -> writeContents(json, contents));
        return contents;
    }

    @Override
    public boolean failed() {
        return false;
    }

    private void writeContents(JsonGenerator json, ListingContents contents) throws IOException {
        DatasetInfo info = in.info();
        json.writeStringField("path", info.path().toString());
        json.writeStringField("format", info.format());
        json.writeStringField("producer", info.producer());
        json.writeNumberField(
                contents.step().isPresent() ? "step" : "stepCount",
                contents.step().orElse(in.stepCount()));
        json.writeArrayFieldStart("variables");
        for (VariableSummary summary : contents.variables()) {
            writeVariable(json, summary);
        }
        json.writeEndArray();
        json.writeArrayFieldStart("attributes");
        for (Attribute attribute : contents.attributes()) {
            writeAttribute(json, attribute);
        }
        json.writeEndArray();
        if (arguments.has(BplsOption.OPERATORS)) {
            json.writeArrayFieldStart("operators");
            for (String operator : ListingContents.operators(in)) {
                json.writeString(operator);
            }
            json.writeEndArray();
        }
    }

    private static void writeAttribute(JsonGenerator json, Attribute attribute) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", attribute.name());
        json.writeStringField("type", attribute.type().name());
        json.writeFieldName("value");
        if (attribute.isArray()) {
            json.writeStartArray();
        }
        for (Object value : attribute.values()) {
            JsonLines.writeValue(json, attribute.type(), value);
        }
        if (attribute.isArray()) {
            json.writeEndArray();
        }
        json.writeEndObject();
    }

    private void writeVariable(JsonGenerator json, VariableSummary summary) throws IOException {
        Variable<?> variable = summary.variable();
        boolean local = variable.kind() == Kind.LOCAL_ARRAY;
        json.writeStartObject();
        json.writeStringField("name", variable.name());
        json.writeStringField("type", variable.type().name());
        json.writeStringField("kind", variable.kind().toString());
        writeNumbers(json, "steps", summary.steps());
        json.writeArrayFieldStart(local ? "blockShape" : "shape");
        for (long extent : summary.extents()) {
            if (extent == VariableSummary.VARIES) {
                json.writeNull();
            } else {
                json.writeNumber(extent);
            }
        }
        json.writeEndArray();
        Optional<String> unreadable = variable.unreadableReason();
        if (unreadable.isPresent()) {
            json.writeStringField("unreadable", unreadable.get());
        }
        if (StructFields.hasFields(variable)) {
            json.writeArrayFieldStart("fields");
            for (Variable<?> field : variable.fields()) {
                json.writeString(field.name());
            }
            json.writeEndArray();
        }
        if (arguments.has(BplsOption.LONG)) {
            writeRange(json, variable, summary.minMax());
            if (summary.isSingleValue()) {
                json.writeFieldName("value");
                writeElements(json, variable, summary.singleValue(), 1);
            }
        }
        if (arguments.has(BplsOption.BLOCKS)) {
            writeBlocks(json, summary);
        }
        if (arguments.has(BplsOption.DUMP) && !StructFields.hasFields(variable)) {
            writeData(json, summary, local || arguments.has(BplsOption.BLOCKS));
        }
        json.writeEndObject();
    }

    private static void writeRange(JsonGenerator json, Variable<?> variable, Optional<MinMax> range)
            throws IOException {
        if (range.isPresent()) {
            json.writeFieldName("min");
            JsonLines.writeValue(json, variable.type(), range.get().min());
            json.writeFieldName("max");
            JsonLines.writeValue(json, variable.type(), range.get().max());
        }
    }

    private void writeBlocks(JsonGenerator json, VariableSummary summary) throws IOException {
        Variable<?> variable = summary.variable();
        MinMaxFinder minMaxFinder = new MinMaxFinder(in, variable);
        json.writeArrayFieldStart("blocks");
        for (long step : summary.steps()) {
            for (Block block : in.blocks(variable, step)) {
                json.writeStartObject();
                json.writeNumberField("step", step);
                json.writeNumberField("block", block.number());
                json.writeNumberField("writer", block.writer());
                writeBox(json, block.box());
                if (arguments.has(BplsOption.LONG) && variable.type().isReal()) {
                    writeRange(json, variable, minMaxFinder.of(step, block));
                }
                json.writeEndObject();
            }
        }
        json.writeEndArray();
    }

    private void writeData(JsonGenerator json, VariableSummary summary, boolean byBlock) throws IOException {
        Box chosen = summary.chosenSteps(arguments.slice());
        json.writeArrayFieldStart("data");
        for (long index = chosen.start(0); index < chosen.end(0); index++) {
            long step = summary.steps()[(int) index];
            if (byBlock) {
                for (Block block : in.blocks(summary.variable(), step)) {
                    writePart(json, summary.chosenPart(arguments.slice(), step, block));
                }
            } else {
                writePart(json, summary.chosenPart(arguments.slice(), step));
            }
        }
        json.writeEndArray();
    }

    private static void writePart(JsonGenerator json, VariablePart part) throws IOException {
        json.writeStartObject();
        json.writeNumberField("step", part.step());
        if (part.block() != VariablePart.WHOLE) {
            json.writeNumberField("block", part.block());
        }
        writeBox(json, part.box());
        json.writeArrayFieldStart("values");
        for (Box piece : part.pieces()) {
            writeElements(json, part.variable(), part.with(piece).read(), (int) piece.elementCount());
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeBox(JsonGenerator json, Box box) throws IOException {
        writeNumbers(json, "start", box.start());
        writeNumbers(json, "count", box.count());
    }

    private static void writeNumbers(JsonGenerator json, String key, long[] numbers) throws IOException {
        json.writeFieldName(key);
        json.writeArray(numbers, 0, numbers.length);
    }

    private static <A> void writeElements(JsonGenerator json, Variable<A> variable, Object array, int length)
            throws IOException {
        DataType<A, ?> type = variable.type();

        for (int i = 0; i < length; i++) {
            JsonLines.writeValue(json, type, type.element(type.arrayClass().cast(array), i));
        }
    }
}
