package org.jadios.sst.wire;

import java.util.List;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.FfsRecordFrame;
import org.jadios.bp.bp5.record.FfsStruct;
import org.jadios.bp.bp5.record.FfsStruct.Field;
import org.jadios.bp.bp5.record.FormatId;
import org.jspecify.annotations.Nullable;

/**
 * The messages of SST that jadios sends or acts on, with the layouts that ADIOS2 2.11 and 2.12 give them. ADIOS2 drops a
 * message unless its name and the names of all its fields are exactly these.
 *
 * <p>A type {@code *S} points to one structure S, and {@code (*S)[N]} to N pointers to one each. The size of such a field is
 * that of S.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum MessageType {
    /** Asks a node for its data plane. Any node answers at once, so it also tests whether a peer is frozen. */
    QUERY(struct("DPQuery", 16, i8("writer_ID", 0), i4("writer_response_condition", 8))),
    QUERY_RESPONSE(struct("DPQueryResponse", 16, i4("writer_response_condition", 0), text("writer_data_plane", 8))),
    READER_REGISTER(
            struct(
                    "ReaderRegister",
                    40,
                    i8("writer_ID", 0),
                    i4("writer_response_condition", 8),
                    i4("ReaderCohortSize", 12),
                    i4("SpecPreload", 16),
                    new Field("CP_ReaderInfo", "(*cp_reader)[ReaderCohortSize]", 16, 24),
                    new Field("DP_ReaderInfo", "(*EvpathReaderContactInfo)[ReaderCohortSize]", 24, 32)),
            struct("cp_reader", 16, text("ContactInfo", 0), i8("reader_ID", 8)),
            struct("EvpathReaderContactInfo", 24, text("ContactString", 0), i8("reader_ID", 16))),
    WRITER_RESPONSE(
            struct(
                    "WriterResponse",
                    40,
                    i4("WriterResponseCondition", 0),
                    i4("WriterCohortSize", 4),
                    new Field("WriterConfigParams", "*SstParams", 168, 8),
                    i8("NextStepNumber", 16),
                    new Field("cp_WriterInfo", "(*cp_writer)[WriterCohortSize]", 16, 24),
                    new Field("dp_WriterInfo", "(*EvpathWriterContactInfo)[WriterCohortSize]", 16, 32)),
            struct("cp_writer", 16, text("ContactInfo", 0), i8("WriterID", 8)),
            writerParameters(),
            struct("EvpathWriterContactInfo", 16, text("ContactString", 0), i8("writer_ID", 8))),
    READER_ACTIVATE(struct("ReaderActivate", 8, i8("WSR_Stream", 0))),
    REQUEST_STEP(struct("ReaderRequestStep", 8, i8("WSR_Stream", 0))),
    STEP_METADATA(
            struct(
                    "timestepMetadata",
                    56,
                    i8("RS_Stream", 0),
                    i8("timestep", 8),
                    i4("cohort_size", 16),
                    i4("preload_mode", 20),
                    new Field("formats", "*FFSFormatBlock", 40, 24),
                    new Field("metadata", "SstBlock[cohort_size]", 16, 32),
                    new Field("attribute_data", "SstBlock[cohort_size]", 16, 40)),
            struct("SstBlock", 16, i8("BlockSize", 0), bytes("BlockData", "BlockSize", 8)),
            struct(
                    "FFSFormatBlock",
                    40,
                    bytes("FormatServerRep", "FormatServerRepLen", 0),
                    i8("FormatServerRepLen", 8),
                    bytes("FormatIDRep", "FormatIDRepLen", 16),
                    i8("FormatIDRepLen", 24),
                    new Field("Next", "*FFSFormatBlock", 40, 32))),
    RELEASE_STEP(struct("ReleaseTimestep", 16, i8("WSR_Stream", 0), i8("Timestep", 8))),
    WRITER_CLOSE(struct("WriterClose", 16, i8("RS_Stream", 0), i8("FinalTimestep", 8))),
    READER_CLOSE(struct("ReaderClose", 8, i8("WSR_Stream", 0))),
    READ_REQUEST(struct(
            "EvpathReadRequest",
            48,
            i8("Timestep", 0),
            i8("Offset", 8),
            i8("Length", 16),
            i8("WS_Stream", 24),
            i8("RS_Stream", 32),
            i4("RequestingRank", 40),
            i4("NotifyCondition", 44))),
    READ_REPLY(struct(
            "EvpathReadReply",
            40,
            i8("Timestep", 0),
            i8("DataLength", 8),
            i8("RS_Stream", 16),
            bytes("Data", "DataLength", 24),
            i4("NotifyCondition", 32)));

    private final FfsFormat format;
    private final RecordFormat sent;
    private final int bodyOffset;

    MessageType(FfsStruct top, FfsStruct... parts) {
        format = FfsFormat.of(top, List.of(parts));
        byte[] description = format.encode();
        sent = new RecordFormat(FormatId.of(description), description);
        bodyOffset = bodyOffset(format);
    }

    /** Returns the type of a message's name, or null for one that jadios has no use for. */
    static @Nullable MessageType named(String name) {
        for (MessageType type : values()) {
            if (type.format.top().name().equals(name)) {
                return type;
            }
        }
        return null;
    }

    /** Returns where the body begins in a record of a format: later if it has pointers, and so a length. */
    static int bodyOffset(FfsFormat format) {
        for (Field field : format.top().fields()) {
            if (!field.type().equals("integer")) {
                return FfsRecordFrame.BODY;
            }
        }
        return FfsRecordFrame.FLAT_BODY;
    }

    int bodyOffset() {
        return bodyOffset;
    }

    FfsFormat format() {
        return format;
    }

    /** Returns the format that must precede the first such message on a connection. */
    public RecordFormat recordFormat() {
        return sent;
    }

    private static FfsStruct writerParameters() {
        return struct(
                "SstParams",
                168,
                i8("MarshalMethod", 0),
                i4("verbose", 8),
                i8("RegistrationMethod", 16),
                i8("StepDistributionMode", 24),
                text("DataTransport", 32),
                text("WANDataTransport", 40),
                i4("OpenTimeoutSecs", 48),
                i4("RendezvousReaderCount", 52),
                i4("QueueLimit", 56),
                i4("ReserveQueueLimit", 60),
                i8("QueueFullPolicy", 64),
                i4("IsRowMajor", 72),
                i4("FirstTimestepPrecious", 76),
                text("ControlTransport", 80),
                text("NetworkInterface", 88),
                text("ControlInterface", 96),
                text("DataInterface", 104),
                i8("CPCommPattern", 112),
                i8("CompressionMethod", 120),
                i4("AlwaysProvideLatestTimestep", 128),
                i4("SpeculativePreloadMode", 132),
                i4("SpecAutoNodeThreshold", 136),
                i4("ReaderShortCircuitReads", 140),
                i4("StatsLevel", 144),
                i4("UseOneTimeAttributes", 148),
                text("RemoteGroup", 152),
                text("ControlModule", 160));
    }

    private static FfsStruct struct(String name, int size, Field... fields) {
        return new FfsStruct(name, size, 8, List.of(fields));
    }

    private static Field i4(String name, int offset) {
        return new Field(name, "integer", 4, offset);
    }

    private static Field i8(String name, int offset) {
        return new Field(name, "integer", 8, offset);
    }

    private static Field text(String name, int offset) {
        return new Field(name, "string", 8, offset);
    }

    private static Field bytes(String name, String length, int offset) {
        return new Field(name, "char[" + length + "]", 1, offset);
    }
}
