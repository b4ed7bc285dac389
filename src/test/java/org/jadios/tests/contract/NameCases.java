package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.STRING;

import java.util.List;
import java.util.stream.Stream;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;

/** A name reads back as it was given, or is refused with the reason. */
class NameCases extends Cases {
    @Case
    void oddNamesReadBack() {
        List<String> names = List.of(
                "a b",
                "_",
                "8_10_x",
                "BPG_8_10_x",
                "x[3]",
                "-16-",
                "Grüße/温度",
                "/rooted/T",
                "deep/er/and/deeper",
                "T",
                "t",
                "a__b",
                "tab\there",
                "quote\"'",
                "%s{0}",
                "Step0",
                "NumSteps",
                "BitField",
                "n".repeat(300));
        List<Variable<int[]>> variables = names.stream()
                .map(name -> define(name, INT32, Shape.joinedRows()))
                .toList();
        names.forEach(name -> io.defineAttribute(name, name));
        write(out -> variables.forEach(v -> {
            out.put(v, count(names.indexOf(v.name()), 2));
            out.put(io.defineValue(v.name() + "!", STRING), v.name());
        }));
        try (ReadEngine in = read()) {
            assertThat(in.variables()).hasSize(2 * names.size());
            assertThat(in.attributes().keySet()).containsExactlyInAnyOrderElementsOf(names);
            for (String name : names) {
                assertThat(in.get(in.variable(name, INT32), Selection.all())).isEqualTo(count(names.indexOf(name), 2));
                assertThat(in.get(in.value(name + "!", STRING))).isEqualTo(name);
                assertThat(in.attribute(name).value(STRING)).isEqualTo(name);
            }
        }
    }

    @Case
    void aNameIsFoundWithOrWithoutItsLeadingSlash() {
        Variable<int[]> rooted = define("/g/rooted", INT32, Shape.joinedRows());
        Variable<String[]> words = define("words", STRING, Shape.joinedRows());
        io.defineAttribute("/g/rooted/unit", INT32, 3);
        write(out -> {
            out.put(rooted, count(0, 2));
            out.put(words, new String[] {"one"});
            out.put(io.defineValue("plain", INT32), 7);
        });
        try (ReadEngine in = read()) {
            assertThat(in.variable("g/rooted", INT32).name()).isEqualTo("/g/rooted");
            assertThat(in.get(in.variable("g/rooted", INT32), Selection.all())).isEqualTo(count(0, 2));
            assertThat(in.get(in.variable("/words", STRING), Selection.all())).containsExactly("one");
            assertThat(in.get(in.value("/plain", INT32))).isEqualTo(7);
            assertThat(in.attribute("g/rooted/unit", 0).asDouble()).isEqualTo(3);
            assertThat(in.findVariable("rooted")).isEmpty();
        }
    }

    @Case
    void namesThatNoFormatHoldsAreRefusedAtOnce() {
        for (String name : List.of("", "a\0b", "half a pair \ud83c")) {
            refused(UsageException.class, () -> io.defineVariable(name, INT32, Shape.local()), "name");
            refused(UsageException.class, () -> io.defineValue(name, INT32), "name");
            refused(UsageException.class, () -> io.defineAttribute(name, "text"), "name");
        }
    }

    @Case
    void onlyHdf5RefusesAVariableThatIsAlsoAGroup() {
        assertThat(stored("a", "a/b")).isEqualTo(!setup.isHdf5());
        assertThat(stored("c/d", "c")).isEqualTo(!setup.isHdf5());
    }

    @Case
    void onlyHdf5MayRefuseNamesThatAreNoPaths() {
        for (List<String> names : List.of(
                List.of("."),
                List.of("/"),
                List.of("a/../b", "b"),
                List.of("a/./b", "a/b"),
                List.of("a//b", "a/b"),
                List.of("/a", "a"),
                List.of("a/", "a"),
                List.of("🌡"),
                List.of("ADIOS_BLOCKINFO_a", "a"))) {
            assertThat(stored(names.toArray(String[]::new)) || setup.isHdf5())
                    .as("%s", names)
                    .isTrue();
        }
    }

    /** Returns whether the names read back. If not, checks that they were refused and that earlier steps are whole. */
    private boolean stored(String... names) {
        restart();
        Variable<int[]> first = define("first", INT32, Shape.global(1));
        List<Variable<int[]>> variables =
                Stream.of(names).map(name -> define(name, INT32, Shape.local())).toList();
        Throwable failure = catchThrowable(() -> write(
                out -> out.put(first, new int[] {7}),
                out -> variables.forEach(v -> out.put(v, count(variables.indexOf(v), 2)))));
        try (ReadEngine in = read()) {
            assertThat(in.get(first, at(0))).containsExactly(7);
            assertThat(in.stepCount()).isEqualTo(failure == null ? 2 : 1);
            if (failure != null) {
                assertThat(failure).isInstanceOf(UnsupportedException.class).hasMessageContaining("HDF5");
                assertThat(failure.getMessage()).containsAnyOf(names);
                return false;
            }
            assertThat(in.variables(1)).extracting(Variable::name).containsExactlyInAnyOrder(names);
            variables.forEach(v -> assertThat(in.get(v, Selection.block(0))).isEqualTo(count(variables.indexOf(v), 2)));
            return true;
        }
    }
}
