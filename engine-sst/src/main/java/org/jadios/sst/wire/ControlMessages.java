package org.jadios.sst.wire;

import java.util.List;

/**
 * Builds SST's small messages. A <em>handle</em> is a number that one side hands out and the other must send back, and a
 * <em>condition</em> is one that a question carries and its answer repeats.
 */
public final class ControlMessages {
    /** What the protocol calls the data plane that ADIOS2's users choose with {@code DataTransport=WAN}. */
    public static final String TCP_DATA_PLANE = "evpath";

    private ControlMessages() {}

    /** Returns the question for the data plane of the stream that has the given handle. */
    public static OutgoingMessage query(long handle) {
        return new OutgoingMessage(MessageType.QUERY).set("writer_ID", handle);
    }

    /** Returns the answer to that question. */
    public static OutgoingMessage queryResponse(ReceivedStruct query) {
        OutgoingMessage response = new OutgoingMessage(MessageType.QUERY_RESPONSE);
        response.top()
                .set("writer_response_condition", query.integer("writer_response_condition"))
                .setText("writer_data_plane", TCP_DATA_PLANE);
        return response;
    }

    /** Returns the registration of a reading job that has the given {@linkplain NodeAddress contact strings}, by rank. */
    public static OutgoingMessage register(long streamHandle, long readerHandle, List<String> contacts) {
        OutgoingMessage message = new OutgoingMessage(MessageType.READER_REGISTER);
        OutgoingMessage.Struct top =
                message.top().set("writer_ID", streamHandle).set("ReaderCohortSize", contacts.size());
        top.addEach(
                "CP_ReaderInfo",
                contacts,
                (info, contact) -> info.setText("ContactInfo", contact).set("reader_ID", readerHandle));
        top.addEach(
                "DP_ReaderInfo",
                contacts,
                (info, contact) -> info.setText("ContactString", contact).set("reader_ID", readerHandle));
        return message;
    }

    /** Returns the handle that a registration gives for messages to its rank 0. */
    public static long readerHandle(ReceivedStruct registration) {
        return registration.pointee("CP_ReaderInfo", 0).integer("reader_ID");
    }

    /** Returns one of the messages from a reader that hold only the writer's control handle. */
    public static OutgoingMessage toWriter(MessageType type, long controlHandle) {
        return new OutgoingMessage(type).set("WSR_Stream", controlHandle);
    }

    /** Returns the message that all ranks of a reader are done with a step. */
    public static OutgoingMessage release(long controlHandle, long step) {
        return toWriter(MessageType.RELEASE_STEP, controlHandle).set("Timestep", step);
    }

    /** Returns the message that no more steps will be announced. */
    public static OutgoingMessage writerClose(long readerHandle, long lastStep) {
        return new OutgoingMessage(MessageType.WRITER_CLOSE)
                .set("RS_Stream", readerHandle)
                .set("FinalTimestep", lastStep);
    }
}
