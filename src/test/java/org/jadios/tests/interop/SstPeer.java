package org.jadios.tests.interop;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.StreamEngine;
import org.jadios.ThreadRanks;
import org.jadios.WriteEngine;
import org.jadios.mpi.Mpi;
import org.jadios.tests.contract.model.Checker;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Plans;
import org.jadios.tests.contract.model.Player;

/**
 * Our side of the SST tests with ADIOS2, as a program for a network namespace. It plays the streams of its arguments in turn,
 * on thread ranks or under a launcher on MPI's.
 */
final class SstPeer {
    private SstPeer() {}

    /**
     * One stream of a variable of every kind and type.
     *
     * @param action "send" or "receive"
     * @param ranks on our side
     * @param writers the number of ranks that write
     * @param parameters ours, as {@code KEY=VALUE}. {@code compressor} compresses all arrays, and {@code pause} is the milliseconds to idle after the open.
     */
    record Turn(String action, Path stream, int ranks, int writers, long seed, String parameters) {
        Plan plan() {
            return Plans.matrix(seed, writers, writers, writers);
        }

        static Turn parse(String word) {
            String[] parts = word.split("[|]", -1);
            return new Turn(
                    parts[0],
                    Path.of(parts[1]),
                    Integer.parseInt(parts[2]),
                    Integer.parseInt(parts[3]),
                    Long.parseLong(parts[4]),
                    parts[5]);
        }

        @Override
        public String toString() {
            return "%s|%s|%s|%s|%s|%s".formatted(action, stream, ranks, writers, seed, parameters);
        }
    }

    public static void main(String[] arguments) {
        List<Turn> turns = Stream.of(arguments).map(Turn::parse).toList();
        if (Mpi.launched()) {
            Mpi.run(comm -> {
                for (Turn turn : turns) {
                    play(turn, comm);
                }
            });
        } else {
            turns.forEach(turn -> ThreadRanks.run(turn.ranks(), comm -> play(turn, comm)));
        }
    }

    private static void play(Turn turn, Communicator comm) throws InterruptedException {
        AdiosIO io = Adios.create(comm).declareIO("peer");
        io.setEngine("SST");
        Map<String, String> operation = new HashMap<>();
        long pause = 0;
        for (String parameter :
                turn.parameters().isEmpty() ? new String[0] : turn.parameters().split(" ", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair[0].equals("compressor")) {
                operation.put(pair[0], pair[1]);
            } else if (pair[0].equals("pause")) {
                pause = Long.parseLong(pair[1]);
            } else {
                io.setParameter(pair[0], pair[1]);
            }
        }

        Plan plan = turn.plan();
        if (turn.action().equals("send")) {
            Player player = new Player(plan, io, comm.rank(), turn.seed(), "blosc", operation);
            WriteEngine out = io.openWriter(turn.stream());
            Thread.sleep(pause);
            player.play(out, 0, plan.steps().size());
        } else {
            try (StreamEngine in = io.openStream(turn.stream())) {
                Thread.sleep(pause);
                new Checker(plan, in, turn.seed() + comm.rank()).check();
            }
        }
    }
}
