package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jadios.DataType.INT32;
import static org.jadios.DataType.UINT32;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.RankFailedException;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Reduction;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** Ranks must agree, and they fail together with an error that names the rank where it began. */
class AgreementCases extends Cases {
    /** Checks that a step is refused on every rank, and that the steps around it are stored. */
    private void refusedStep(Puts bad, Object... words) {
        Value<Integer> n = io.defineValue("n", INT32);
        try (WriteEngine out = io.openWriter(path)) {
            steps(out, o -> o.put(n, 1));
            refused(AdiosException.class, () -> steps(out, bad), words);
            assertThat(out.beginStep()).isEqualTo(1);
            out.put(n, 2);
            out.endStep();
        }
        try (ReadEngine in = read()) {
            assertThat(in.variables()).extracting(Variable::name).containsExactly("n");
            assertThat(in.get(in.variable("n", INT32), Selection.all().overSteps(0, in.stepCount())))
                    .containsExactly(1, 2);
        }
        comm.barrier();
        restart();
    }

    private void disagree(DataType<int[], ?> type, Shape usual, Shape odd, Object... words) {
        Variable<int[]> v = rank == 2 ? define("v", type, odd) : define("v", INT32, usual);
        Object[] all = Stream.concat(Stream.of("'v'", "rank 2", "step 1", path), Stream.of(words))
                .toArray();
        refusedStep(out -> out.put(v, count(0, v.kind() == Kind.GLOBAL_ARRAY && rank == 2 ? size(odd) : 6)), all);
    }

    private static int size(Shape shape) {
        return (int) Box.ofCount(shape.extents().orElseThrow()).elementCount();
    }

    @Case(ranks = 4)
    void aDisagreementRefusesTheStep() {
        disagree(UINT32, Shape.joinedRows(), Shape.joinedRows(), "int32_t", "uint32_t");
        disagree(INT32, Shape.joinedRows(), Shape.local(), "joined array", "local array");
        disagree(INT32, Shape.global(6), Shape.global(7), "[6]", "[7]");
        disagree(INT32, Shape.global(6), Shape.global(2, 3));
        disagree(INT32, Shape.joinedRows(2), Shape.joinedRows(3));
        disagree(INT32, Shape.joinedRows(2), Shape.joinedAlong(1, 2));
    }

    @Case(ranks = 4)
    void ranksMustAgreeOnValuesAndCompressionToo() {
        Value<Integer> value = rank == 2 ? io.defineLocalValue("v", INT32) : io.defineValue("v", INT32);
        refusedStep(out -> out.put(value, 1), "'v'", "rank 2", "local value", "global value");
        if (rank == 2) {
            io.addOperation("v", "blosc", Map.of("compressor", "zlib"));
        }
        Variable<int[]> v = io.defineVariable("v", INT32, Shape.joinedRows());
        refusedStep(out -> out.put(v, count(0, 500)), "'v'", "rank 2", "compress");
    }

    @Case(ranks = 4)
    void aDisagreementIsFoundWhenRankZeroPutsNothing() {
        Variable<int[]> v = define("v", INT32, Shape.globalPerStep());
        refusedStep(
                out -> {
                    if (rank % 2 == 1) {
                        out.setShape(v, 10L + rank);
                        out.put(v, Box.of(rank, 1), new int[1]);
                    }
                },
                "'v'",
                "rank 3",
                "[11]",
                "[13]");
    }

    @Case(ranks = 4)
    void aTypeCannotChangeByMovingToAnotherRank() {
        Variable<int[]> v = define("v", rank == 1 ? INT32 : UINT32, Shape.local());
        IntFunction<Puts> from = writer -> out -> {
            if (rank == writer) {
                Throwable early = catchThrowable(() -> out.put(v, count(0, 3)));
                assertThat(early == null || early instanceof UsageException).isTrue();
            }
        };
        try (WriteEngine out = io.openWriter(path)) {
            steps(out, from.apply(1));
            refused(AdiosException.class, () -> steps(out, from.apply(3)), "'v'", "rank 3", "uint32_t");
        }
    }

    @Case(ranks = 4)
    void aPutThatFailedOnOneRankDoomsTheStepOnAll() {
        Variable<int[]> v = define("v", INT32, Shape.global(comm.size()));
        try (WriteEngine out = io.openWriter(path)) {
            out.beginStep();
            if (rank == 2) {
                refused(UsageException.class, () -> out.put(v, Box.of(77, 1), new int[1]), "'v'", "rank 2");
            } else {
                out.put(v, Box.of(rank, 1), new int[] {-1});
            }
            AdiosException failure = refused(AdiosException.class, out::endStep, "'v'", "rank 2", "[77]");
            if (rank != 2) {
                assertThat(failure)
                        .isInstanceOfSatisfying(
                                RankFailedException.class,
                                e -> assertThat(e.rank()).isEqualTo(2));
            }
            steps(out, o -> o.put(v, Box.of(rank, 1), new int[] {rank}));
        }
        try (ReadEngine in = read()) {
            assertThat(in.get(v, Selection.all())).isEqualTo(count(0, comm.size()));
        }
    }

    @Case(ranks = 4)
    void aRankThatClosesInsideAStepFailsTheOthers() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        for (int quitter : new int[] {2, 0}) {
            try (WriteEngine out = io.openWriter(path)) {
                steps(out, o -> o.put(v, new int[] {rank}));
                out.beginStep();
                comm.barrier();
                if (rank == quitter) {
                    refused(AdiosException.class, out::close, "step 1");
                } else {
                    refused(
                            AdiosException.class,
                            () -> {
                                out.put(v, new int[1]);
                                out.endStep();
                            },
                            "rank " + quitter);
                }
            }
            comm.barrier();
            try (ReadEngine in = read()) {
                assertThat(in.get(v, Selection.all())).isEqualTo(count(0, comm.size()));
            }
            comm.barrier();
        }
    }

    @Case(ranks = 4)
    void ranksThatMakeDifferentCallsFailInsteadOfHanging() {
        Throwable failure = catchThrowable(() -> write(out -> {
            if (rank == 1) {
                out.flush();
            }
        }));
        assertThat(failure).isInstanceOf(AdiosException.class);
        comm.barrier();
        try (ReadEngine in = read()) {
            assertThat(in.stepCount()).isZero();
        }
    }

    @Case(ranks = 4)
    void ranksThatOpenDifferentPathsAreRefused() {
        Path mine = folder.resolve((rank == 2 ? "other" : "run") + setup.suffix());
        refused(AdiosException.class, () -> io.openWriter(mine).close(), "rank 2");

        // The same name in another folder, with a dataset of the same layout in each.
        Path sibling = folder.resolve("other").resolve(path.getFileName());
        for (Path dataset : List.of(path, sibling)) {
            io.openWriter(dataset).close();
        }
        Path either = rank == 2 ? sibling : path;
        refused(AdiosException.class, () -> io.openAppender(either).close(), "rank 2", sibling, path);
        refused(AdiosException.class, () -> io.openReader(either).close(), "rank 2", sibling, path);
        refused(AdiosException.class, () -> io.openStream(either).close(), "rank 2", sibling, path);
    }

    @Case(ranks = 4)
    void aBadGetInAnAggregatedBatchNeverStrandsTheOthers() {
        Variable<int[]> v = define("v", INT32, Shape.joinedRows());
        write(out -> out.put(v, new int[] {rank, rank}));
        try (ReadEngine in = read()) {
            ReadBatch batch = in.batch();
            Throwable early = catchThrowable(() -> batch.add(v, Selection.box(Box.of(rank == 2 ? 77 : 0, 1))));
            if (comm.allReduce(early == null ? 0 : 1, Reduction.SUM) == 0) {
                refused(AdiosException.class, () -> batch.runAggregated(2), "'v'", "rank 2", "[77]");
            } else if (rank == 2) {
                assertThat(early).isInstanceOf(UsageException.class).hasMessageContaining("[77]");
            }
            refused(UsageException.class, () -> in.batch().runAggregated(0), "0");
        }
    }
}
