package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.DataType.INT32;

import java.nio.file.Path;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.tests.faults.FaultyDisk;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A writer's close tells all ranks of a failure, but waits only so long. A rank that comes later has done no wrong. */
class CloseTest {
    private static final int RANKS = 4;

    /** In group g, rank g closes its writer only after the others have closed theirs and their communicator. */
    @Test
    void anyRankMayCloseAfterTheOthersHaveLeft(@TempDir Path folder) {
        ThreadRanks.run(RANKS * RANKS, world -> {
            int group = world.rank() / RANKS;
            Path dataset = folder.resolve(group + ".bp");
            boolean late = world.rank() % RANKS == group;
            try (Communicator comm = world.split(group, 0)) {
                AdiosIO io = Adios.create(comm).declareIO("sim");
                try (WriteEngine out = io.openWriter(dataset)) {
                    out.beginStep();
                    out.put(io.defineVariable("v", INT32, Shape.joinedRows()), new int[] {comm.rank()});
                    out.endStep();
                    if (late) {
                        world.barrier();
                    }
                }
            }
            if (!late) {
                world.barrier();
            }
            world.barrier();
            try (ReadEngine in = Adios.open(dataset)) {
                assertThat(in.info().unclosed()).isFalse();
                assertThat(in.get(in.variable("v", INT32), Selection.all())).containsExactly(0, 1, 2, 3);
            }
        });
    }

    @Test
    void aFailureToCloseOnOneRankReachesAll(@TempDir Path folder) {
        ThreadRanks.run(RANKS, comm -> {
            FaultyDisk disk = new FaultyDisk();
            WriteEngine out = Adios.create(comm).declareIO("sim").openWriter(disk.wrap(folder.resolve("run.bp")));
            out.beginStep();
            out.endStep();
            // Rank 0 marks the dataset as closed.
            disk.failWrites(name -> name.equals("md.idx"));
            assertThatThrownBy(out::close)
                    .isInstanceOf(AdiosException.class)
                    .hasMessageContainingAll("rank 0", "md.idx", FaultyDisk.FAILURE);
        });
    }
}
