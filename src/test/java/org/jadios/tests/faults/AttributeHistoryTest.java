package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.WriteEngine;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Both engines lead readers and appends past the steps whose attributes were all replaced. Whatever the order of changes,
 * appends and dropped steps, that must hide no attribute and no variable.
 */
class AttributeHistoryTest {
    private static final int RUNS = 40;

    private final Random random = new Random(17);

    /** For each step, the attributes in force. */
    private final List<Map<String, Object>> attributes = new ArrayList<>();

    /** For each step, the name of its only variable. */
    private final List<String> variables = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"run.bp", "run.h5"})
    void everyStepKeepsItsAttributesAndVariables(String name, @TempDir Path dir) {
        Path dataset = dir.resolve(name);
        for (int run = 0; run < RUNS; run++) {
            int kept = variables.size() - (run > 3 && random.nextInt(4) == 0 ? random.nextInt(4) : 0);
            attributes.subList(kept, attributes.size()).clear();
            variables.subList(kept, variables.size()).clear();
            append(dataset, kept, run);
            try (ReadEngine in = Adios.open(dataset)) {
                for (int i = 0; i < 6; i++) {
                    int step = i == 0 ? attributes.size() - 1 : random.nextInt(attributes.size());
                    Map<String, Object> found = new HashMap<>();
                    in.attributes(step)
                            .forEach((key, value) ->
                                    found.put(key, value.values().get(0)));
                    assertThat(found).as("run %d, step %d", run, step).isEqualTo(attributes.get(step));
                }
            }
        }
        variables.stream().distinct().forEach(variable -> assertKeepsItsType(dataset, variable));
    }

    private static AdiosIO io() {
        AdiosIO io = Adios.create().declareIO("history");
        io.setParameter("Durability", "None");
        return io;
    }

    private void append(Path dataset, int kept, int run) {
        AdiosIO io = io();
        Value<Integer> usual = io.defineValue("usual", DataType.INT32);
        try (WriteEngine out = kept == 0 ? io.openWriter(dataset) : io.openAppender(dataset, kept)) {
            for (int left = 1 + random.nextInt(5); left > 0; left--) {
                int step = (int) out.beginStep();
                Map<String, Object> inForce = new HashMap<>(step == 0 ? Map.of() : attributes.get(step - 1));
                for (int number = 0; number < 4; number++) {
                    if (random.nextInt(2 + 4 * number * number) == 0) {
                        io.defineAttribute("a" + number, DataType.INT32, 1000 * run + step);
                        inForce.put("a" + number, 1000 * run + step);
                    }
                }
                Value<Integer> value = random.nextInt(12) == 0 ? io.defineValue("once" + step, DataType.INT32) : usual;
                out.put(value, step);
                out.endStep();
                attributes.add(inForce);
                variables.add(value.name());
            }
        }
    }

    private static void assertKeepsItsType(Path dataset, String variable) {
        AdiosIO io = io();
        try (WriteEngine out = io.openAppender(dataset)) {
            out.beginStep();
            out.put(io.defineValue(variable, DataType.FLOAT64), 1.0);
            assertThatThrownBy(out::endStep).isInstanceOf(UsageException.class).hasMessageContaining(variable);
        }
    }
}
