package org.jadios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Boxes, shapes, selections, memories and attributes are checked when they are made, and never change. */
class ValueTypesTest {
    private static void refused(ThrowingCallable call, String words) {
        assertThatThrownBy(call).isInstanceOf(UsageException.class).hasMessageContaining(words);
    }

    @Test
    void selectionsAreEqualIfAllTheirPartsAre() {
        Supplier<List<Selection>> variants = () -> List.of(
                Selection.all(),
                Selection.box(Box.of(0, 2)),
                Selection.block(0),
                Selection.block(0, Box.of(0, 2)),
                Selection.share(0, 1),
                Selection.all().strided(2),
                Selection.all().atStep(0),
                Selection.all().overSteps(0, 2),
                Selection.all().atLastStep(),
                Selection.all().overWrittenSteps(),
                Selection.all().fillHolesWith(new byte[] {1}),
                Selection.all().failOnHoles());
        assertThat(variants.get())
                .isEqualTo(variants.get())
                .hasSameHashCodeAs(variants.get())
                .doesNotHaveDuplicates();
        Selection full = Selection.block(3, Box.of(1, 9)).strided(2).overSteps(4, 5);
        assertThat(full.block()).hasValue(3);
        assertThat(full.box()).contains(Box.of(1, 9));
        assertThat(full.strides().orElseThrow()).containsExactly(2);
        assertThat(full.firstStep()).hasValue(4);
        assertThat(full.stepCount()).isEqualTo(5);
    }

    @Test
    void aBoxRefusesWhatOverflows() {
        refused(() -> Box.of(-1, 1), "negative");
        refused(() -> Box.of(Long.MAX_VALUE, 1), "end does not fit");
        refused(() -> Box.ofCount(1L << 32, 1L << 31), "elements does not fit");
        refused(() -> Box.ofCount(1L << 32, 1L << 32), "elements does not fit");
        refused(() -> Box.ofCount(new long[Box.MAX_DIMENSIONS + 1]), "dimensions");
        refused(() -> Box.of(new long[1], new long[2]), "differ in length");
        assertThat(Box.ofCount(1L << 31, 1L << 31).elementCount()).isEqualTo(1L << 62);
        assertThat(Box.ofCount(Long.MAX_VALUE, Long.MAX_VALUE, 0).elementCount())
                .isZero();
    }

    @Test
    void boxesThatOnlyTouchDoNotIntersect() {
        assertThat(Box.of(2, 3).intersection(Box.of(4, 9))).contains(Box.of(4, 1));
        assertThat(Box.of(2, 3).intersection(Box.of(5, 9))).isEmpty();
        assertThat(Box.of(2, 3).intersection(Box.of(3, 0))).isEmpty();
        refused(() -> Box.of(2, 3).intersection(Box.ofCount(1, 1)), "dimensions differ");
    }

    @Test
    void noArrayIsSharedWithTheCaller() {
        long[] extents = {4, 5};
        Box box = Box.of(extents, extents);
        Shape shape = Shape.global(extents);
        Attribute attribute = Attribute.ofArray("a", DataType.INT64, extents);
        Memory<int[]> memory = Memory.of(new int[20]).region(extents, Box.ofCount(1, 1));
        extents[0] = 9;
        box.count()[0] = 9;
        box.start()[0] = 9;
        shape.extents().orElseThrow()[0] = 9;
        attribute.array(DataType.INT64)[0] = 9;
        Memory.Internal.shape(memory).orElseThrow()[0] = 9;

        assertThat(box).hasToString("start [4, 5] count [4, 5]");
        assertThat(shape).hasToString("global array [4, 5]");
        assertThat(attribute).hasToString("int64_t a = [4, 5]");
        assertThat(Memory.Internal.shape(memory).orElseThrow()).containsExactly(4, 5);
    }

    @Test
    void aShapeNamesItsKind() {
        assertThat(Shape.joinedRows()).hasToString("joined array [n]");
        assertThat(Shape.joinedAlong(1, 3, 2)).hasToString("joined array [3, n, 2]");
        refused(Shape::global, "defineValue");
        refused(() -> Shape.joinedAlong(2, 3), "0 to 1");
    }

    @Test
    void refiningASelectionLeavesItAsItWas() {
        Selection block = Selection.block(2, Box.of(1, 3));
        assertThat(block.overSteps(4, 2).failOnHoles()).hasToString("start [1] count [3] of block 2 at steps 4 to 5");
        assertThat(block.firstStep()).isEmpty();
        assertThat(Selection.Internal.failsOnHoles(block)).isFalse();
        refused(() -> block.atStep(-1), "numbered from 0");
        refused(() -> block.overSteps(2, Long.MAX_VALUE), "from step 2");
        refused(() -> Selection.block(-1), "numbered from 0");
        refused(() -> Selection.share(3, 3), "no share 3 of 3");
    }

    @Test
    void aPartOfAPartIsRefusedRatherThanCountedFromTheWhole() {
        Memory<int[]> all = Memory.of(new int[20]);
        refused(() -> all.range(5, 10).first(3), "already a part");
        refused(() -> all.first(6).region(new long[] {2, 3}, Box.ofCount(1, 1)), "already a part");
        refused(() -> all.region(new long[] {4, 5}, Box.ofCount(5, 1)), "[4, 5]");
    }
}
