package org.jadios.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Log;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A writer names the slips that would otherwise spoil a run in silence, and keeps an array that nobody put. */
@ParameterizedClass
@ValueSource(strings = {"run.bp", "run.h5"})
class MistakesTest {
    private static final Map<String, String> ZLIB = Map.of("compressor", "zlib");

    @Parameter
    String name;

    @TempDir
    Path dir;

    @Test
    void anOperationOnAnArrayThatNoRankDefinesIsNamedOnce() {
        try (Log log = new Log()) {
            ThreadRanks.run(2, comm -> {
                AdiosIO io = Adios.create(comm).declareIO("sim");
                for (String array : List.of("temprature", "vorticity", "late", "elsewhere")) {
                    io.addOperation(array, "blosc", ZLIB);
                }
                io.defineVariable("temperature", DataType.FLOAT64, Shape.local());
                if (comm.rank() == 1) {
                    io.defineVariable("elsewhere", DataType.FLOAT64, Shape.local());
                }
                try (WriteEngine out = io.openWriter(dir.resolve(name))) {
                    out.beginStep();
                    out.endStep();
                    comm.barrier();
                    assertThat(log.lines())
                            .singleElement()
                            .asString()
                            .contains(name, "'temprature'", "did you mean 'temperature'");
                    io.defineVariable("late", DataType.FLOAT64, Shape.local());
                }
            });
            assertThat(log.lines()).hasSize(2).last().asString().contains("'vorticity'", "no array of that name");
        }
    }

    @Test
    void anOperationAddedAfterTheOpenIsNamed() {
        AdiosIO io = Adios.create().declareIO("sim");
        try (Log log = new Log()) {
            try (WriteEngine out = io.openWriter(dir.resolve(name))) {
                io.addOperation("T", "blosc", ZLIB);
            }
            io.addOperation("P", "blosc", ZLIB);
            assertThat(log.lines()).singleElement().asString().contains("'T'", "before the open");
        }
    }

    @Test
    void aForgottenOffsetIsNamedOnceAndGhostCellsOrHolesAreNot() {
        try (Log log = new Log()) {
            ThreadRanks.run(3, comm -> {
                AdiosIO io = Adios.create(comm).declareIO("sim");
                Variable<int[]> forgotten = io.defineVariable("forgotten", DataType.INT32, Shape.global(30));
                Variable<int[]> ghosts = io.defineVariable("ghosts", DataType.INT32, Shape.global(32));
                Variable<int[]> sparse = io.defineVariable("sparse", DataType.INT32, Shape.global(30));
                try (WriteEngine out = io.openWriter(dir.resolve(name))) {
                    for (int step = 0; step < 3; step++) {
                        out.beginStep();
                        out.put(forgotten, Box.of(0, 10), new int[10]);
                        out.put(ghosts, Box.of(10L * comm.rank(), 12), new int[12]);
                        out.put(sparse, Box.of(10L * comm.rank(), 2), new int[2]);
                        out.endStep();
                    }
                }
            });
            assertThat(log.lines()).singleElement().asString().contains(name, "'forgotten'", "ranks 0 and 1", "offset");
        }
    }

    private Path writeShapesWithoutBlocks(boolean compressed) {
        Path dataset = dir.resolve(name);
        ThreadRanks.run(3, comm -> {
            AdiosIO io = Adios.create(comm).declareIO("sim");
            Variable<float[]> ions = io.defineVariable("ions", DataType.FLOAT32, Shape.globalPerStep());
            if (compressed) {
                io.addOperation("ions", "blosc", ZLIB);
            }
            try (WriteEngine out = io.openWriter(dataset)) {
                for (int rows : new int[] {0, 2, 4}) {
                    out.beginStep();
                    if (comm.rank() > 0) {
                        out.setShape(ions, rows == 2 && comm.rank() == 1 ? 99 : rows, 3);
                    }
                    if (rows == 2 && comm.rank() == 2) {
                        out.put(ions, new float[] {1, 2, 3, 4, 5, 6});
                    }
                    out.endStep();
                }
                out.beginStep();
                out.setShape(ions, comm.rank(), 3);
                assertThatThrownBy(out::endStep)
                        .isInstanceOf(UsageException.class)
                        .hasMessageContainingAll("'ions'", "[1, 3]", "[0, 3]");
            }
        });
        return dataset;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anArrayWithAShapeAndNoBlockKeepsItsTypeAndShape(boolean compressed) {
        try (ReadEngine in = Adios.open(writeShapesWithoutBlocks(compressed))) {
            Variable<float[]> ions = in.variable("ions", DataType.FLOAT32);
            assertThat(in.shape(ions, 0)).containsExactly(0, 3);
            assertThat(in.get(ions, Selection.all().atStep(0))).isEmpty();
            assertThat(in.get(ions, Selection.all().atStep(1))).containsExactly(1, 2, 3, 4, 5, 6);
            assertThat(in.blocks(ions, 1)).hasSize(1);
            assertThat(in.shape(ions, 2)).containsExactly(4, 3);
            assertThat(in.get(ions, Selection.all().atStep(2))).containsExactly(new float[12]);
            assertThat(in.minMax(ions, 2)).isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void adios2AndH5pySeeThatArrayInEveryStep() {
        String script = """
                import sys, adios2, h5py
                if sys.argv[1].endswith(".h5"):
                    for step in range(3):
                        ions = h5py.File(sys.argv[1])[f"Step{step}/ions"]
                        print({"float32": "float"}[ions.dtype.name], list(ions.shape))
                    sys.exit()
                with adios2.Stream(sys.argv[1], "r") as stream:
                    for _ in stream.steps():
                        ions = stream.inquire_variable("ions")
                        print(ions.type(), ions.shape())
                """;
        String out = Command.run(Tools.adios2(Tools.ADIOS2, "python"), "-c", script, writeShapesWithoutBlocks(false))
                .checkedOut();
        assertThat(out.lines()).containsExactly("float [0, 3]", "float [2, 3]", "float [4, 3]");
    }
}
