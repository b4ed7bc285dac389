package org.jadios.tests.publicdata;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.jadios.Attribute;
import org.jadios.Block;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;
import org.jadios.core.kernel.ElementArray;
import org.jadios.tests.codec.Raw;

/** All that a dataset holds, in the lines that {@code describe.py} prints. */
final class Description {
    private Description() {}

    static List<String> of(ReadEngine in) {
        List<String> lines = new ArrayList<>();
        for (Attribute attribute : in.attributes().values()) {
            DataType<?, ?> type = attribute.type();
            long sum = sum(type, attribute.array(type));
            lines.add("attribute %s %s %s %s"
                    .formatted(attribute.name(), type, attribute.isArray() ? "array" : "single", sum));
        }
        for (Variable<?> variable : in.variables()) {
            long[] steps = in.steps(variable);
            for (int i = 0; i < steps.length; i++) {
                String line = "variable " + variable.name() + " " + variable.type() + " " + i + " ";
                if (variable.kind() == Kind.LOCAL_ARRAY) {
                    for (Block block : in.blocks(variable, steps[i])) {
                        long sum = sum(
                                in, variable, Selection.block(block.number()).atStep(steps[i]));
                        lines.add(line + "block " + block.number() + " "
                                + Arrays.toString(block.box().count()) + " " + sum);
                    }
                } else {
                    long sum = sum(in, variable, Selection.all().atStep(steps[i]));
                    lines.add(line + Arrays.toString(in.shape(variable, steps[i])) + " " + sum);
                }
            }
        }
        return lines;
    }

    /** Checks each block's stored min/max against its elements, and returns how many blocks had one. */
    static <A> int checkMinMax(ReadEngine in, Variable<A> variable) {
        int checked = 0;
        for (long step : in.steps(variable)) {
            for (Block block : in.blocks(variable, step)) {
                if (block.minMax().isPresent()) {
                    A elements =
                            in.get(variable, Selection.block(block.number()).atStep(step));
                    DoubleSummaryStatistics truth = IntStream.range(
                                    0, (int) block.box().elementCount())
                            .mapToDouble(
                                    i -> number(variable.type(), variable.type().element(elements, i)))
                            .summaryStatistics();
                    assertThat(new double[] {
                                number(variable.type(), block.minMax().get().min()),
                                number(variable.type(), block.minMax().get().max())
                            })
                            .as("min/max of block %s of %s at step %s", block.number(), variable, step)
                            .containsExactly(truth.getMin(), truth.getMax());
                    checked++;
                }
            }
        }
        return checked;
    }

    private static double number(DataType<?, ?> type, Object element) {
        double value = ((Number) element).doubleValue();
        return type.isUnsigned() && value < 0 ? value + Math.scalb(1.0, 8 * type.size()) : value + 0.0;
    }

    private static long sum(ReadEngine in, Variable<?> variable, Selection selection) {
        return variable.type() == DataType.STRING
                ? sum(DataType.STRING, in.get(variable, selection))
                : sum(Raw.get(in, variable, selection));
    }

    private static long sum(DataType<?, ?> type, Object array) {
        return sum(
                array instanceof String[] strings
                        ? String.join("\0", strings).getBytes(StandardCharsets.UTF_8)
                        : ElementArray.encode(type, array));
    }

    private static long sum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(ByteBuffer.wrap(bytes));
        return crc.getValue();
    }
}
