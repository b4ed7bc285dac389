package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.COMPLEX64;
import static org.jadios.DataType.FLOAT32;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.INT64;
import static org.jadios.DataType.STRUCT;
import static org.jadios.DataType.UINT32;

import java.util.List;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** The kind of a variable is named, never guessed, and a call that does not fit it says which kind would. */
class KindCases extends Cases {
    @Case
    void definitionsAreLookedUpByNameAndType() {
        Variable<int[]> a = define("a", INT32, Shape.joinedRows(3));
        io.defineLocalValue("n", INT64);
        assertThat(List.of(a.name(), a.type(), a.kind(), a.elementSize()))
                .isEqualTo(List.of("a", INT32, Kind.JOINED_ARRAY, 4));
        assertThat(a.unreadableReason()).isEmpty();
        assertThat(io.value("n", INT64).kind()).isEqualTo(Kind.LOCAL_VALUE);
        refused(UsageException.class, () -> io.defineVariable("a", INT32, Shape.local()), "'a'");
        refused(UsageException.class, () -> io.defineValue("a", INT32), "'a'");
        refused(UsageException.class, () -> io.variable("a", UINT32), "'a'", "int32_t", "uint32_t");
        refused(UsageException.class, () -> io.value("a", INT32), "'a'", "joined array");
        refused(NotFoundException.class, () -> io.variable("b", INT32), "'b'");

        refused(AdiosException.class, () -> io.defineVariable("t", STRUCT, Shape.local()), "'t'", "struct");
        write(out -> out.put(io.variable("a", INT32), count(0, 6)));
        assertThat(Adios.read(path, "a", INT32)).isEqualTo(count(0, 6));
    }

    @Case
    void extentsFollowFromTheArrayWhereTheKindAllows() {
        Variable<int[]> global = define("global", INT32, Shape.global(2, 3));
        Variable<int[]> rows = define("rows", INT32, Shape.joinedRows(3));
        Variable<int[]> columns = define("columns", INT32, Shape.joinedAlong(1, 2));
        Variable<int[]> local = define("local", INT32, Shape.local());
        write(out -> {
            for (Variable<int[]> v : List.of(global, rows, columns, local)) {
                out.put(v, count(0, 6));
            }
            for (Variable<int[]> v : List.of(rows, columns, local)) {
                out.putDeferred(v, count(10, 6));
            }
        });
        try (ReadEngine in = read()) {
            assertThat(in.shape(global, 0)).containsExactly(2, 3);
            assertThat(in.shape(rows, 0)).containsExactly(4, 3);
            assertThat(in.shape(columns, 0)).containsExactly(2, 6);
            assertThat(in.get(columns, Selection.all())).containsExactly(0, 1, 2, 10, 11, 12, 3, 4, 5, 13, 14, 15);
            assertThat(in.blocks(local, 0)).extracting(Block::box).containsExactly(Box.ofCount(6), Box.ofCount(6));
            assertThat(in.definition(global, 0)).isEqualTo(Shape.global(2, 3));
            assertThat(in.definition(rows, 0)).isEqualTo(Shape.joinedRows(3));
            assertThat(in.definition(columns, 0)).isEqualTo(Shape.joinedAlong(1, 2));
            assertThat(in.definition(local, 0)).isEqualTo(Shape.local());
        }
    }

    @Case
    void arraysOfOneOrNoElementsStayArrays() {
        Variable<int[]> one = define("one", INT32, Shape.global(1));
        Variable<int[]> none = define("none", INT32, Shape.global(0, 3));
        Variable<int[]> local = define("local", INT32, Shape.local());
        write(out -> {
            out.put(one, new int[] {7});
            out.put(none, new int[0]);
            out.put(local, new int[] {8});
        });
        try (ReadEngine in = read()) {
            assertThat(in.variables())
                    .extracting(Variable::kind)
                    .containsExactly(Kind.LOCAL_ARRAY, Kind.GLOBAL_ARRAY, Kind.GLOBAL_ARRAY);
            assertThat(in.shape(none, 0)).containsExactly(0, 3);
            assertThat(in.get(none, Selection.all())).isEmpty();
            refused(UsageException.class, () -> in.value("one", INT32), "'one'", "global array");
        }
    }

    @Case
    void putsThatDoNotFitAreRefusedAndDoomTheirStep() {
        Variable<int[]> global = define("g", INT32, Shape.global(4, 2));
        Variable<int[]> perStep = define("p", INT32, Shape.globalPerStep());
        Variable<int[]> joined = define("j", INT32, Shape.joinedRows(3));
        Variable<int[]> local = define("l", INT32, Shape.local());
        Variable<float[]> complex = define("c", COMPLEX64, Shape.local());
        Variable<int[]> foreign = newIO(comm).defineVariable("foreign", INT32, Shape.local());
        Box beyond = Box.of(new long[] {3, 0}, new long[] {2, 2});
        try (WriteEngine out = io.openWriter(path)) {
            dooms(out, o -> o.put(global, beyond, new int[4]), "'g'", beyond, "[4, 2]", path, "step 0");
            dooms(out, o -> o.putDeferred(global, beyond, new int[4]), "'g'", beyond, "[4, 2]");
            dooms(out, o -> o.putPieces(global, beyond, (piece, bytes) -> {}), "'g'", beyond, "[4, 2]");
            dooms(out, o -> o.put(global, Box.of(0, 8), new int[8]), "'g'", "[4, 2]");
            dooms(out, o -> o.put(global, new int[7]), "'g'", "7", "8");
            dooms(out, o -> o.put(global, Box.ofCount(2, 2), new int[5]), "'g'", "5", "4");
            dooms(out, o -> o.put(global, Box.ofCount(2, 2), new int[3]), "'g'", "3", "4");
            dooms(out, o -> o.put(perStep, Box.of(0, 1), new int[1]), "'p'", "setShape");
            dooms(out, o -> o.put(joined, new int[7]), "'j'", "7", "3");
            dooms(out, o -> o.put(joined, Box.ofCount(2, 2), new int[4]), "'j'", "3");
            dooms(out, o -> o.put(joined, Box.of(new long[] {1, 0}, new long[] {1, 3}), new int[3]), "'j'", "global");
            dooms(out, o -> o.put(local, Box.of(5, 1), new int[1]), "'l'", "local array", "global");
            dooms(out, o -> o.put(local, Box.ofCount(), new int[1]), "'l'");
            dooms(out, o -> o.setShape(local, 5), "'l'", "local array", "global");
            dooms(out, o -> o.setShape(joined, 5, 3), "'j'", "joined array", "global");
            dooms(out, o -> o.setShape(perStep, -1), "-1");
            dooms(out, o -> o.put(complex, new float[3]), "'c'");
            dooms(out, o -> o.put(foreign, new int[1]), "'foreign'");
            dooms(
                    out,
                    o -> {
                        o.put(global, new int[8]);
                        o.setShape(global, 5, 2);
                    },
                    "'g'");
            dooms(
                    out,
                    o -> {
                        o.put(local, new int[2]);
                        o.put(local, Box.ofCount(1, 2), new int[2]);
                    },
                    "'l'",
                    "dimension");
            steps(out, o -> o.put(joined, count(0, 3)));
        }
        try (ReadEngine in = read()) {
            assertThat(in.stepCount()).isEqualTo(1);
            assertThat(in.variables()).extracting(Variable::name).containsExactly("j");
            assertThat(in.get(joined, Selection.all())).containsExactly(0, 1, 2);
        }
    }

    private static void dooms(WriteEngine out, Puts bad, Object... words) {
        assertThat(out.beginStep()).isZero();
        refused(UsageException.class, () -> bad.into(out), words);
        refused(AdiosException.class, out::endStep, words[0]);
    }

    @Case
    void getsThatDoNotFitSayWhatWould() {
        Variable<int[]> local = define("cells", INT32, Shape.local());
        Value<Integer> each = io.defineLocalValue("each", INT32);
        Value<Integer> single = io.defineValue("single", INT32);
        write(out -> {
            out.put(local, count(0, 2));
            out.put(local, count(0, 3));
            out.put(each, 5);
            out.put(single, 5);
            out.put(single, 6);
        });
        try (ReadEngine in = read()) {
            refused(UsageException.class, () -> in.get(local, Selection.all()), "'cells'", "local array", "block");
            refused(UsageException.class, () -> in.get(local, Selection.box(Box.of(0, 1))), "local array", "block");
            refused(UsageException.class, () -> in.shape(local, 0), "'cells'", "local array", "block");
            refused(UsageException.class, () -> in.get(each), "'each'", "local value", "block");
            refused(UsageException.class, () -> in.variable("cells", UINT32), "'cells'", "int32_t", "uint32_t");
            refused(UsageException.class, () -> in.value("single", INT64), "'single'", "int32_t", "int64_t");
            refused(NotFoundException.class, () -> in.variable("cell", INT32), "'cell'", path);
            Variable<float[]> mistyped = newIO(comm).defineVariable("cells", FLOAT32, Shape.local());
            refused(UsageException.class, () -> in.get(mistyped, Selection.block(0)), "'cells'", "float", "int32_t");
            assertThat(in.findVariable("cell")).isEmpty();
            assertThat(in.get(single)).isEqualTo(6);
            assertThat(in.get(in.variable("single", INT32), Selection.all())).containsExactly(6);
            assertThat(in.shape(in.variable("single", INT32), 0)).isEmpty();
            assertThat(in.get(each, Selection.block(0))).isEqualTo(5);
        }
    }
}
