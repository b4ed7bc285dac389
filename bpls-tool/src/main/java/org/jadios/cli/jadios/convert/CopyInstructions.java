package org.jadios.cli.jadios.convert;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.cli.data.StepCopy;
import org.jadios.cli.openpmd.OpenPmdCopy;
import org.jspecify.annotations.Nullable;

/**
 * The steps, variables and attributes that {@code jadios convert} copies. Rank 0 derives them from the
 * {@link ConversionPlan} and broadcasts them. So the other ranks need not read all steps' metadata, and all agree even
 * if the input is still growing.
 *
 * @param steps the output's, each from a step of the input or from {@link #NO_STEP}
 * @param arrays the variables that are written as arrays
 * @param floatArrays those of them that are arrays of float or double in the input too, and may be compressed with loss
 * @param values the variables that are written as values
 * @param sources for each of the output's variables, its names in the input: several if it gathers the groups of openPMD's iterations
 * @param attributes the attributes that this rank defines
 * @param openPmd on rank 0, what gives the attributes instead if the input is openPMD
 * @param charsAsNumbers whether arrays of char are written as int8
 * @param plain whether an HDF5 output keeps the datasets at their paths
 */
record CopyInstructions(
        List<StepCopy> steps,
        Set<String> arrays,
        Set<String> floatArrays,
        Set<String> values,
        Map<String, Set<String>> sources,
        Predicate<String> attributes,
        @Nullable OpenPmdCopy openPmd,
        boolean charsAsNumbers,
        boolean plain) {
    /** Stands for an empty output step, which stores the attributes of an input that has no steps. */
    static final long NO_STEP = -1;

    /** Returns the names that some of the input's variables have in any step of the output. */
    Set<String> outputNames(Set<String> variables) {
        return sources.entrySet().stream()
                .filter(output -> output.getValue().stream().anyMatch(variables::contains))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Returns those of the {@link #outputNames} that no other variable has in any step. */
    Set<String> outputNamesOfOnly(Set<String> variables) {
        return sources.entrySet().stream()
                .filter(output -> variables.containsAll(output.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Broadcasts the instructions from rank 0. The other ranks call {@link #receive}. */
    CopyInstructions send(Communicator comm) {
        comm.broadcast(
                DataType.INT64,
                steps.stream()
                        .flatMapToLong(step -> LongStream.of(step.step(), step.fileNumber()))
                        .toArray(),
                0);
        comm.broadcast(
                DataType.STRING,
                steps.stream()
                        .flatMap(step -> Stream.of(step.from(), step.to()))
                        .toArray(String[]::new),
                0);
        comm.broadcast(DataType.STRING, arrays.toArray(String[]::new), 0);
        comm.broadcast(DataType.STRING, floatArrays.toArray(String[]::new), 0);
        comm.broadcast(DataType.STRING, values.toArray(String[]::new), 0);
        comm.broadcast(
                DataType.STRING,
                sources.entrySet().stream()
                        .flatMap(output ->
                                output.getValue().stream().flatMap(input -> Stream.of(output.getKey(), input)))
                        .toArray(String[]::new),
                0);
        comm.broadcast(DataType.INT32, new int[] {charsAsNumbers ? 1 : 0}, 0);
        comm.broadcast(DataType.INT32, new int[] {plain ? 1 : 0}, 0);
        return this;
    }

    private static Map<String, Set<String>> receiveSources(Communicator comm) {
        String[] pairs = comm.broadcast(DataType.STRING, null, 0);
        Map<String, Set<String>> sources = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            sources.computeIfAbsent(pairs[i], output -> new HashSet<>()).add(pairs[i + 1]);
        }
        return sources;
    }

    static CopyInstructions receive(Communicator comm) {
        long[] numbers = comm.broadcast(DataType.INT64, null, 0);
        String[] groups = comm.broadcast(DataType.STRING, null, 0);
        return new CopyInstructions(
                IntStream.range(0, numbers.length / 2)
                        .mapToObj(
                                i -> new StepCopy(numbers[2 * i], numbers[2 * i + 1], groups[2 * i], groups[2 * i + 1]))
                        .toList(),
                Set.of(comm.broadcast(DataType.STRING, null, 0)),
                Set.of(comm.broadcast(DataType.STRING, null, 0)),
                Set.of(comm.broadcast(DataType.STRING, null, 0)),
                receiveSources(comm),
                name -> false,
                null,
                comm.broadcast(DataType.INT32, null, 0)[0] == 1,
                comm.broadcast(DataType.INT32, null, 0)[0] == 1);
    }
}
