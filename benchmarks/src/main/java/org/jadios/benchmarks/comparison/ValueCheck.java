package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jadios.benchmarks.driver.DriverCommand;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.ExpectedAnswers;
import org.jadios.benchmarks.workload.ValueDigest;

/**
 * Checks that a contestant has read the right values: exactly, by their digest, or within a lossy operation's bound. The
 * latter needs each rank to read what the writer of that rank wrote.
 */
final class ValueCheck {
    private final double largestError;
    private final long[] digests;

    /** The digest of the answers, if the job is a question. */
    private final OptionalLong answer;

    ValueCheck(BenchmarkJob job) {
        this.largestError = job.dataset().format().largestError();
        this.answer = job.access().isQuestion() ? OptionalLong.of(ExpectedAnswers.digest(job)) : OptionalLong.empty();
        this.digests = IntStream.range(0, job.ranks())
                .parallel()
                .mapToLong(rank -> ValueDigest.expected(job.transfers(rank)))
                .toArray();
    }

    /** Returns the command whose answers {@link #verify} takes. */
    DriverCommand command() {
        return largestError > 0 ? DriverCommand.LARGEST_ERROR : DriverCommand.DIGEST;
    }

    void verify(Contestant contestant, long[] answers) throws IOException {
        for (int rank = 0; rank < answers.length; rank++) {
            long digest = contestant.implementation() == Implementation.JADIOS_GET
                    ? digests[rank]
                    : answer.orElse(digests[rank]);
            boolean right =
                    largestError > 0 ? Double.longBitsToDouble(answers[rank]) <= largestError : answers[rank] == digest;
            if (!right) {
                throw new IOException(contestant.label() + " read wrong values on rank " + rank);
            }
        }
    }
}
