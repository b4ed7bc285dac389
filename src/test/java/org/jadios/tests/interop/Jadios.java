package org.jadios.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.ReadEngine;
import org.jadios.ThreadRanks;
import org.jadios.tests.contract.model.Checker;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Player;

/** Our side of a comparison: writes and checks plans on thread ranks. Parameters are {@code KEY=VALUE}. */
public final class Jadios {
    private Jadios() {}

    /** Returns an IO with the given parameters. */
    public static AdiosIO io(Communicator comm, String... parameters) {
        AdiosIO io = Adios.create(comm).declareIO("test");
        for (String parameter : parameters) {
            int sign = parameter.indexOf('=');
            io.setParameter(parameter.substring(0, sign), parameter.substring(sign + 1));
        }
        return io;
    }

    /** Writes some steps of a plan, appending unless they are its first. */
    public static void write(Path dataset, Plan plan, int from, int to, String... parameters) {
        ThreadRanks.run(plan.steps().get(from).ranks(), comm -> {
            AdiosIO io = io(comm, parameters);
            Player player = new Player(plan, io, comm.rank(), from, "none", Map.of());
            player.play(from == 0 ? io.openWriter(dataset) : io.openAppender(dataset), from, to);
        });
    }

    /** Checks a dataset by random access and step by step, and that it counts as undamaged. */
    static void check(Path dataset, Plan plan, UnaryOperator<Checker> options) {
        AdiosIO io = io(Communicator.self());
        try (ReadEngine random = io.openReader(dataset);
                ReadEngine stream = io.openStream(dataset)) {
            options.apply(new Checker(plan, random, 1)).check();
            options.apply(new Checker(plan, stream, 2)).check();
        }
        assertThat(io.verify(dataset).damage()).isEmpty();
    }

    static void check(Path dataset, Plan plan) {
        check(dataset, plan, checker -> checker);
    }
}
