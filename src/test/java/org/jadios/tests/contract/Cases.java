package org.jadios.tests.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Shape;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/** What a case works with. Each rank has an instance of its own for each case. */
abstract class Cases {
    private static final String TEMP = System.getProperty("java.io.tmpdir");

    Communicator comm;
    int rank;
    Setup setup;

    /** An empty folder that the ranks share. */
    Path folder;

    /** Where the dataset goes. */
    Path path;

    /** An IO with the setup's parameters. */
    AdiosIO io;

    /** One rank's calls between {@code beginStep} and {@code endStep}. */
    interface Puts {
        void into(WriteEngine out);
    }

    final void prepare(Communicator ranks, Setup engine, Path emptyFolder) {
        comm = ranks;
        rank = ranks.rank();
        setup = engine;
        folder = emptyFolder;
        path = emptyFolder.resolve("run" + engine.suffix());
        io = newIO(ranks);
    }

    final AdiosIO newIO(Communicator ranks) {
        AdiosIO fresh = Adios.create(ranks).declareIO("contract");
        if (setup.isStaging()) {
            fresh.setEngine(setup.format);
        }
        setup.parameters.forEach(fresh::setParameter);
        return fresh;
    }

    /** Replaces {@link #io}, as a program does that is started again. */
    final void restart() {
        io = newIO(comm);
    }

    /** Defines an array, compressed if the setup says so. */
    final <A> Variable<A> define(String name, DataType<A, ?> type, Shape shape) {
        if (setup.compresses()) {
            io.addOperation(name, setup.operator, setup.operation);
        }
        return io.defineVariable(name, type, shape);
    }

    final void write(Puts... steps) {
        try (WriteEngine out = io.openWriter(path)) {
            steps(out, steps);
        }
    }

    final void append(Puts... steps) {
        try (WriteEngine out = io.openAppender(path)) {
            steps(out, steps);
        }
    }

    static void steps(WriteEngine out, Puts... steps) {
        for (Puts step : steps) {
            out.beginStep();
            step.into(out);
            out.endStep();
        }
    }

    final ReadEngine read() {
        return newIO(comm).openReader(path);
    }

    static Selection at(long step) {
        return Selection.all().atStep(step);
    }

    /** Returns {@code first}, {@code first + 1} and so on. */
    static int[] count(int first, int length) {
        return IntStream.range(first, first + length).toArray();
    }

    /** Checks that a call fails in the given way, with a message that holds each of the words, in any case. */
    static <E extends AdiosException> E refused(Class<E> type, ThrowingCallable call, Object... words) {
        Throwable failure = catchThrowable(call);
        assertThat(failure).as("the failure of a call that must be refused").isInstanceOf(type);
        // A dataset's path holds random digits and the case's name, in which no word may be found by chance.
        String prose = failure.getMessage().replaceAll(Pattern.quote(TEMP) + "\\S*", "PATH");
        for (Object word : words) {
            assertThat(word instanceof Path ? failure.getMessage() : prose).containsIgnoringCase(word.toString());
        }
        return type.cast(failure);
    }
}
