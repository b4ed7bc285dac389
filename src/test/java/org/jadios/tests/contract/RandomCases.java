package org.jadios.tests.contract;

import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.ReadEngine;
import org.jadios.tests.contract.model.Checker;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Plans;
import org.jadios.tests.contract.model.Player;
import org.jadios.tests.support.Tools;

/** Seeded datasets against the model. {@code -Dseeds=N} tries more of them. */
class RandomCases extends Cases {
    private static final int SEEDS = Integer.getInteger("seeds", Tools.repeats(2, 4));

    @Case
    void oneRankMatchesTheModel() {
        trySeeds(0, 2 * SEEDS);
    }

    @Case(ranks = 5)
    void manyRanksMatchTheModel() {
        trySeeds(500_000, SEEDS);
    }

    private void trySeeds(long first, int count) {
        for (int i = 0; i < count; i++) {
            long seed = first + 1_000_000L * setup.seed() + i;
            try {
                trySeed(seed);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("Seed " + seed + " on rank " + rank + ": " + e.getMessage(), e);
            }
        }
    }

    /** All ranks write two steps, some of them append a third, and all read. */
    private void trySeed(long seed) {
        int appenders = 1 + (int) (seed % comm.size());
        Plan plan = Plans.random(seed, comm.size(), comm.size(), appenders);
        AdiosIO writer = tuned(comm, seed);
        new Player(plan, writer, rank, seed, setup.operator, setup.operation).play(writer.openWriter(path), 0, 2);
        try (Communicator some = comm.split(rank < appenders ? 0 : 1, rank)) {
            if (rank < appenders) {
                AdiosIO appender = tuned(some, seed + 1);
                new Player(plan, appender, rank, seed, setup.operator, setup.operation)
                        .play(appender.openAppender(path), 2, 3);
            }
        }
        comm.barrier();
        try (ReadEngine in = seed % 3 == 0 ? newIO(comm).openStream(path) : read()) {
            new Checker(plan, in, seed + rank).aggregated((int) (seed / 2 % 3)).check();
        }
        comm.barrier();
    }

    private AdiosIO tuned(Communicator ranks, long seed) {
        AdiosIO tuned = newIO(ranks);
        tuned.setParameter("AsyncWrite", seed % 3 == 1 ? "true" : "false");
        tuned.setParameter("Threads", Long.toString(1 + seed % 3));
        tuned.setParameter("StripeSize", seed % 2 == 0 ? "4096" : "1000");
        if (seed % 5 < 2) {
            tuned.setParameter("MaxBufferSize", "64KB");
        }
        return tuned;
    }
}
