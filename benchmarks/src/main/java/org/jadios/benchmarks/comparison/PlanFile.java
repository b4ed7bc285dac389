package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jadios.benchmarks.workload.AccessPattern;
import org.jadios.benchmarks.workload.ArrayTransfer;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.DatasetSpec;
import org.jadios.benchmarks.workload.ExpectedAnswers;

/**
 * Writes one rank's part of a benchmark job as the text that the drivers of all languages read. Each word is followed
 * by one space or line end, and each list begins with its length.
 *
 * <pre>
 * ranks  engine  operation  split  access  put  variables  steps
 * list of the shape's extents
 * list of the engine's parameters: key value
 * list of the operation's parameters: key value
 * list of the transfers: variable  step  stepCount  start...  count...
 * for COUNT_ABOVE alone, the bits of the threshold
 * for the loops alone, the calls that PlainLoopPlan describes
 * </pre>
 */
final class PlanFile {
    private PlanFile() {}

    static void write(BenchmarkJob job, int rank, Implementation reader, Path file) throws IOException {
        DatasetSpec dataset = job.dataset();
        DatasetSpec.Format format = dataset.format();
        AccessPattern access = reader == Implementation.JADIOS_GET ? AccessPattern.WHOLE_ARRAYS : job.access();
        List<ArrayTransfer> transfers = job.transfers(rank);
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
            Stream.of(job.ranks(), format.engine(), format.operation(), dataset.split(), access, job.put())
                    .forEach(out::println);
            Stream.of(dataset.variables(), dataset.steps(), dataset.shape().size())
                    .forEach(out::println);
            dataset.shape().forEach(out::println);
            for (Map<String, String> parameters : List.of(job.parameters(), format.operationParameters())) {
                out.println(parameters.size());
                parameters.forEach((key, value) -> out.println(key + " " + value));
            }
            out.println(transfers.size());
            for (ArrayTransfer transfer : transfers) {
                out.println(transfer.variable() + " " + transfer.step() + " " + transfer.stepCount());
                Arrays.stream(transfer.box().start()).forEach(out::println);
                Arrays.stream(transfer.box().count()).forEach(out::println);
            }
            if (access == AccessPattern.COUNT_ABOVE) {
                out.println(Double.doubleToLongBits(ExpectedAnswers.threshold(dataset)));
            }
            if (reader.isLoop()) {
                new PlainLoopPlan(dataset, transfers, reader == Implementation.FULL_LOOP).print(out);
            }
        }
    }
}
