package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.STRING;
import static org.jadios.DataType.STRUCT;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.UsageException;
import org.jadios.tests.contract.model.Elements;

/** Attributes: single or array, changing over steps, from any rank. */
class AttributeCases extends Cases {
    @Case
    void singleValuesAndArraysOfAnyLengthStayApart() {
        List<Attribute> all = new ArrayList<>();
        for (DataType<?, ?> type : DataType.all()) {
            if (type != STRUCT) {
                all.addAll(samples(type));
            }
        }
        all.add(Attribute.ofArray("large", INT32, count(0, 100_000)));
        all.add(Attribute.of("empty", STRING, ""));
        all.add(Attribute.ofArray("texts", STRING, new String[] {"", "a ", " 温度 🌡", "longer than the others"}));
        all.forEach(io::defineAttribute);
        write(out -> {});
        try (ReadEngine in = read()) {
            assertThat(in.attributes()).hasSameSizeAs(all);
            all.forEach(attribute -> assertThat(in.attribute(attribute.name())).isEqualTo(attribute));
            refused(NotFoundException.class, () -> in.attribute("missing"), "'missing'", path);
        }
    }

    private static <A, V> List<Attribute> samples(DataType<A, V> type) {
        Random random = new Random(1);
        return List.of(
                Attribute.of(type + "/single", type, type.element(Elements.random(type, 1, random), 0)),
                Attribute.ofArray(type + "/none", type, Elements.random(type, 0, random)),
                Attribute.ofArray(type + "/one", type, Elements.random(type, 1, random)),
                Attribute.ofArray(type + "/three", type, Elements.random(type, 3, random)));
    }

    @Case
    void eachStepShowsTheAttributesAsTheyWere() {
        int[] reused = {1, 2};
        write(
                out -> io.defineAttribute("a", INT32, 1),
                out -> {
                    io.defineArrayAttribute("a", INT32, reused);
                    reused[0] = 9;
                },
                out -> io.defineAttribute("b", "late"),
                out -> io.defineAttribute("a", INT32, 1));
        try (ReadEngine in = read()) {
            assertThat(in.attributes(3).get("a").isArray()).isFalse();
            assertThat(in.attributes(2).get("a").array(INT32)).containsExactly(1, 2);
            assertThat(in.attributes(1)).containsOnlyKeys("a");
            assertThat(in.attributes(0).get("a").value(INT32)).isEqualTo(1);
            assertThat(in.attributes()).isEqualTo(in.attributes(3)).containsOnlyKeys("a", "b");
        }
    }

    @Case
    void theTypeCannotChange() {
        io.defineAttribute("a", INT32, 1);
        write(out -> {});
        refused(UsageException.class, () -> io.defineAttribute("a", "text"), "'a'", "int32_t", "string");
        restart();
        io.defineAttribute("a", "text");
        refused(UsageException.class, () -> append(out -> {}), "'a'", "int32_t", "string");
        try (ReadEngine in = read()) {
            assertThat(in.stepCount()).isEqualTo(1);
            assertThat(in.attribute("a").value(INT32)).isEqualTo(1);
        }
        io.defineAttribute("a", INT32, 2);
        append(out -> {});
        try (ReadEngine in = read()) {
            assertThat(in.attribute("a").value(INT32)).isEqualTo(2);
        }
    }

    @Case(ranks = 2)
    void aRankCanBringBackItsOwnEarlierValue() {
        write(
                out -> io.defineAttribute("hottest", INT32, rank),
                out -> io.defineAttribute("hottest", INT32, 10 * rank),
                out -> defineOn(1),
                out -> defineOn(0));
        try (ReadEngine in = read()) {
            assertThat(LongStream.range(0, 4)
                            .mapToObj(step -> in.attributes(step).get("hottest").value(INT32)))
                    .containsExactly(0, 0, 1, 0);
        }
    }

    private void defineOn(int hottest) {
        if (rank == hottest) {
            io.defineAttribute("hottest", INT32, rank);
        }
    }

    @Case
    void everyDatasetOfAnIoGetsItsAttributes() {
        io.defineAttribute("unit", "K");
        write(out -> {});
        path = folder.resolve("second" + setup.suffix());
        write(out -> {});
        try (ReadEngine in = read()) {
            assertThat(in.attribute("unit").value(STRING)).isEqualTo("K");
        }
    }

    @Case(ranks = 4)
    void anyRankMayDefineOneAndTheLowestWins() {
        io.defineAttribute("of rank " + rank, INT32, rank);
        if (rank > 0) {
            io.defineAttribute("contested", INT32, rank);
        }
        write(out -> {}, out -> {
            if (rank == 3) {
                io.defineAttribute("late", "from 3");
            }
        });
        try (ReadEngine in = read()) {
            assertThat(in.attributes(0)).hasSize(comm.size() + 1);
            assertThat(in.attribute("of rank 2").value(INT32)).isEqualTo(2);
            assertThat(in.attribute("contested").value(INT32)).isEqualTo(1);
            assertThat(in.attribute("late").value(STRING)).isEqualTo("from 3");
        }
    }
}
