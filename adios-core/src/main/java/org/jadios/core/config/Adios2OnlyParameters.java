package org.jadios.core.config;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jadios.UnsupportedException;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.Spelling;

/**
 * The parameters that ADIOS2's engines have and jadios lacks. Most only tune ADIOS2 and are ignored without a warning.
 * Those that ask for something that jadios does not do are refused. An engine that declares one of these names as its
 * own parameter takes precedence over this list.
 */
final class Adios2OnlyParameters {
    private static final List<String> TUNING = List.of(("AsyncOpen AsyncTasks BufferChunkSize BufferGrowthFactor"
                    + " BufferVType BurstBufferDrain BurstBufferVerbose CollectiveMetadata DirectIO"
                    + " DirectIOAlignBuffer DirectIOAlignOffset EnableWriterRerouting FlushStepsCount GrowthFactor"
                    + " InitialBufferSize MaxShmSize MetadataThreads MinDeferredSize OneLevelGatherRankLimit"
                    + " OneLevelGatherRanksLimit Profile ProfileUnits ReroutingThresholdFactor StatsBlockSize"
                    + " StreamReader UseOneTimeAttributes UseSelectiveMetadataAggregation UUID Verbose"
                    + " H5ChunkDim H5ChunkVar H5ChunkVars H5CollectiveMPIO IdleH5Writer")
            .split(" ", -1));

    /** Read only by SST, SSC, DataMan and the other engines that write no file. */
    private static final List<String> STAGING = List.of(("AlwaysProvideLatestTimestep CombiningSteps"
                    + " CompressionMethod ControlInterface ControlModule ControlTransport CPCommPattern DataInterface"
                    + " DataTransport DoubleBuffer EngineMode FirstTimestepPrecious FloatAccuracy IPAddress"
                    + " IsRowMajor MarshalMethod MaxStepBufferSize MaxStreamsPerApp Monitor MpiMode NetworkInterface"
                    + " PluginLibrary PluginName Port QueueFullPolicy QueueLimit ReaderID RegistrationMethod"
                    + " RemoteGroup RendezvousAppCount RendezvousReaderCount RendezvousStreamCount ReserveQueueLimit"
                    + " SpecAutoNodeThreshold SpeculativePreloadMode StepDistributionMode Threading Timeout"
                    + " TransportMode WANDataTransport WorkflowMode WriterID")
            .split(" ", -1));

    private static final List<String> REMOTE_STORAGE = List.of(("RemoteDataPath RemoteHost S3AccessKeyID S3Bucket"
                    + " S3DirectUploadThreshold S3Endpoint S3ObjectMode S3SecretKey S3SessionToken TarInfo")
            .split(" ", -1));

    private static final List<String> JUDGED_BY_VALUE = List.of(
            "BurstBufferPath",
            "DataFileTransport",
            "FlattenSteps",
            "NodeLocal",
            "Node-Local",
            "ReaderShortCircuitReads");

    static final List<String> NAMES = Stream.of(TUNING, STAGING, REMOTE_STORAGE, JUDGED_BY_VALUE)
            .flatMap(List::stream)
            .toList();

    private static final Set<String> NORMALIZED =
            NAMES.stream().map(Spelling::normalize).collect(Collectors.toSet());

    private static final String ONLY_FILES =
            "to use S3, open s3://bucket/key, and name any other server than Amazon's in AWS_ENDPOINT_URL";

    private Adios2OnlyParameters() {}

    static boolean known(String key) {
        return NORMALIZED.contains(Spelling.normalize(key));
    }

    /** Fails if the entry asks for something that neither a reader nor a writer does. */
    static void check(ConfigEntry entry) {
        String key = Spelling.normalize(entry.key());
        if (key.equals("datafiletransport")) {
            checkLibrary(entry);
        } else if (key.equals("readershortcircuitreads") && entry.flag()) {
            throw entry.unsupported("a get always reads its data");
        } else if (!entry.normalizedValue().isEmpty() && REMOTE_STORAGE.stream().anyMatch(key::equalsIgnoreCase)) {
            throw entry.unsupported(ONLY_FILES);
        }
    }

    /** Fails unless the entry names one of ADIOS2's ways to reach ordinary files. */
    static void checkLibrary(ConfigEntry entry) {
        if (!Set.of("", "file", "posix", "fstream", "stdio").contains(entry.normalizedValue())) {
            throw new UnsupportedException(entry.message(
                    "%s %s is not supported: %s".formatted(entry.key(), Spelling.quote(entry.value()), ONLY_FILES)));
        }
    }

    /** Like {@link #check}, and also fails if the entry asks for something that only a writer would have to do. */
    static void checkForWriter(ConfigEntry entry) {
        String reason = switch (Spelling.normalize(entry.key())) {
            case "burstbufferpath" ->
                entry.normalizedValue().isEmpty() ? "" : "jadios writes straight to the dataset, with no burst buffer";
            case "nodelocal", "node-local" -> entry.flag() ? "all ranks must see one dataset folder" : "";
            case "flattensteps" -> entry.flag() ? "jadios reads flattened datasets but writes none" : "";
            default -> "";
        };
        if (!reason.isEmpty()) {
            throw entry.unsupported(reason);
        }
        check(entry);
    }
}
