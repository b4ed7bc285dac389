package org.jadios.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.FLOAT64;
import static org.jadios.DataType.INT64;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.Verification;
import org.jadios.WriteEngine;
import org.jadios.tests.steps.NativeJudge;
import org.jadios.tests.steps.Steps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Plain layout holds each variable once, at its own path, and reads back as what was put. */
@Timeout(60)
class PlainLayoutTest {
    @TempDir
    Path dir;

    private static void appendStep(Path file, String options, String variable, double... values) {
        AdiosIO io = Steps.io("Layout=Plain Durability=None " + options);
        try (WriteEngine out = io.openAppender(file)) {
            long step = out.beginStep();
            io.defineAttribute(variable + "/step", INT64, step);
            io.defineAttribute("last", INT64, step);
            out.put(io.defineVariable(variable, FLOAT64, Shape.global(values.length)), values);
            out.endStep();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "Deflate=field,cells,e/ids", "Checksums=Off", "AggregationType=TwoLevelShm NumAggregators=2"
            })
    void everyKindOfVariableReadsBack(String options) {
        Path file = new Steps(100_000, "Layout=Plain " + options).write(dir.resolve("plain.h5"), 3, 1);
        assertThat(Steps.check(file)).isOne();
        Verification verification = Steps.io("").verify(file);
        assertThat(verification.damage()).isEmpty();
        assertThat(verification.unchecked().isEmpty()).isEqualTo(!options.equals("Checksums=Off"));
        try (NativeJudge judge = NativeJudge.reading(file);
                ReadEngine in = Adios.open(file)) {
            assertThat(in.info().layout()).isEqualTo("Plain");
            assertThat(judge.read("field"))
                    .isEqualTo(IntStream.range(0, 300_000).asDoubleStream().toArray());
            assertThat(judge.read("e/ids")).containsExactly(10, 20, 21);
            assertThat(List.of(judge.linkCount("/"), judge.linkCount("e")))
                    .as("five names and the journal's group")
                    .containsExactly(6L, 1L);
            assertThat(List.of(judge.attributeCount("/"), judge.attributeCount("field")))
                    .containsExactly(1L, 1L);
        }
    }

    @Test
    void stepsAddNamesAndACutBackRemovesThem() {
        Path file = dir.resolve("plain.h5");
        for (int step = 0; step < 70; step++) {
            appendStep(file, "", "/data/" + step + "/T", step, 1);
        }
        appendStep(file, "AppendAfterSteps=66", "/data/69/T", -1);
        try (NativeJudge judge = NativeJudge.reading(file);
                ReadEngine in = Adios.open(file)) {
            assertThat(judge.linkCount("data")).isEqualTo(67);
            assertThat(judge.read("data/65/T")).containsExactly(65, 1);
            assertThat(judge.read("data/69/T")).containsExactly(-1);
            assertThat(judge.attribute("data/69/T", "step")).containsExactly(66);
            assertThat(in.stepCount()).isEqualTo(67);
            assertThat(in.variables(3)).extracting(Variable::name).containsExactly("/data/3/T");
            assertThat(in.get(in.variable("/data/40/T", FLOAT64), Selection.all()))
                    .containsExactly(40, 1);
            assertThat(in.attributes(1)).containsOnlyKeys("last", "/data/0/T/step", "/data/1/T/step");
            assertThat(in.attributes(1).get("last").values()).containsExactly(1L);
        }
    }

    @Test
    void aNameWrittenTwiceIsRefusedAndTheFileStays() {
        Path file = dir.resolve("plain.h5");
        appendStep(file, "", "T", 1);
        assertThatThrownBy(() -> appendStep(file, "", "T", 2))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContainingAll("'T'", "Steps", "NetCDF");
        assertThatThrownBy(() -> Steps.io("Layout=Steps").openAppender(file))
                .hasMessageContaining("has the Plain layout");
        assertThatThrownBy(() -> appendStep(file, "", "_jadios/x", 2)).hasMessageContaining("reserves");
        assertThat(Adios.read(file, "T", FLOAT64)).containsExactly(1);
        try (NativeJudge judge = NativeJudge.reading(file)) {
            assertThat(judge.attribute("/", "last")).containsExactly(0);
        }
    }

    @Test
    void anAttributeMayComeBeforeItsDatasetOrHaveNone() {
        Path file = dir.resolve("plain.h5");
        AdiosIO io = Steps.io("Layout=Plain");
        Set<String> names = Set.of("T/scale", "T/a/b", "constant/value", "odd//name", "trailing/");
        names.forEach(name -> io.defineAttribute(name, FLOAT64, 2.0));
        try (WriteEngine out = io.openWriter(file)) {
            out.beginStep();
            out.endStep();
            out.beginStep();
            out.put(io.defineValue("T", FLOAT64), 273.0);
            out.endStep();
        }
        try (NativeJudge judge = NativeJudge.reading(file);
                ReadEngine in = Adios.open(file)) {
            assertThat(judge.read("T")).containsExactly(273);
            assertThat(judge.attribute("T", "scale")).containsExactly(2);
            assertThat(judge.attribute("T", "a/b")).containsExactly(2);
            assertThat(judge.attribute("constant", "value")).containsExactly(2);
            assertThat(in.attributes(0).keySet()).isEqualTo(names);
            assertThat(in.attributes(1).keySet()).isEqualTo(names);
        }
    }

    @Test
    void whatTheLibraryAddsOrRemovesIsReadAndKept() {
        Path file = dir.resolve("plain.h5");
        appendStep(file, "", "g/a", 1);
        appendStep(file, "", "g/b", 2);
        try (NativeJudge owner = NativeJudge.editing(file)) {
            owner.addAttribute("g/a", "checked", 1);
            owner.createGroup("mine");
            owner.delete("g/b");
        }
        appendStep(file, "", "mine/c", 3);
        try (NativeJudge judge = NativeJudge.reading(file);
                ReadEngine in = Adios.open(file)) {
            assertThat(judge.read("mine/c")).containsExactly(3);
            assertThat(in.attributes(2)).containsOnlyKeys("last", "g/a/step", "g/a/checked", "mine/c/step");
            assertThat(in.variables(1).get(0).unreadableReason()).contains("its dataset is missing from the file");
            assertThat(in.get(in.variable("g/a", FLOAT64), Selection.all())).containsExactly(1);
        }
    }
}
