package org.jadios.tests.contract;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** An engine with one way of moving and storing bytes. Every case of the contract runs with each. */
enum Setup {
    BP5("BP5", Map.of(), Map.of()),
    BP5_RELAYED("BP5", Map.of("AggregationType", "TwoLevelShm", "NumAggregators", "2"), Map.of()),
    BP5_ONE_SUBFILE_ZSTD(
            "BP5", Map.of("AggregationType", "EveryoneWrites", "NumAggregators", "1"), Map.of("compressor", "zstd")),
    BP5_RELAYED_LZ4(
            "BP5",
            Map.of("AggregationType", "TwoLevelShm", "NumAggregators", "2", "NumSubFiles", "1"),
            Map.of("compressor", "lz4")),
    HDF5("HDF5", Map.of(), Map.of()),
    HDF5_RELAYED("HDF5", Map.of("AggregationType", "TwoLevelShm", "NumAggregators", "2"), Map.of()),
    HDF5_DEFLATE("HDF5", Map.of(), Map.of("compressor", "zlib")),
    /** With a codec that only the tests' class path has. */
    BP5_OUTSIDE_CODEC("BP5", Map.of(), "delta", Map.of("lag", "2")),
    SST("SST", Map.of(), Map.of()),
    SST_ASYNC_ZSTD("SST", Map.of("AsyncWrite", "true"), Map.of("compressor", "zstd"));

    final String format;

    @SuppressWarnings("ImmutableEnumChecker")
    final Map<String, String> parameters;

    final String operator;

    /** The parameters of the operation that every array gets, or none. */
    @SuppressWarnings("ImmutableEnumChecker")
    final Map<String, String> operation;

    Setup(String format, Map<String, String> parameters, Map<String, String> blosc) {
        this(format, parameters, "blosc", blosc);
    }

    Setup(String format, Map<String, String> parameters, String operator, Map<String, String> operation) {
        this.format = format;
        this.parameters = parameters;
        this.operator = operator;
        this.operation = operation;
    }

    /** Returns the setups of a format. */
    static List<Setup> of(String format) {
        return Arrays.stream(values())
                .filter(setup -> setup.format.equals(format))
                .toList();
    }

    /** Returns a small number of this setup's own, so that each tries other random datasets. */
    int seed() {
        return List.of(values()).indexOf(this);
    }

    boolean isHdf5() {
        return format.equals("HDF5");
    }

    /** Returns whether steps pass from writer to reader without being stored. */
    boolean isStaging() {
        return format.equals("SST");
    }

    boolean compresses() {
        return !operation.isEmpty();
    }

    /** Returns the ending of a file name that chooses the format. */
    String suffix() {
        return isHdf5() ? ".h5" : isStaging() ? "" : ".bp";
    }
}
