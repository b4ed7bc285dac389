package org.jadios.sst.wire;

/**
 * The message that asks one writing rank for a range of its data in a step.
 *
 * @param writerHandle that rank's data handle
 * @param readerHandle any number, which the reply repeats
 * @param condition tells the reply from those to other requests
 */
public record ReadRequest(
        long step, long offset, long length, long writerHandle, long readerHandle, int readerRank, int condition) {
    /** The most bytes that one reply can hold. */
    public static final int LONGEST = Integer.MAX_VALUE - 128;

    /** Returns the message. */
    public OutgoingMessage encode() {
        return new OutgoingMessage(MessageType.READ_REQUEST)
                .set("Timestep", step)
                .set("Offset", offset)
                .set("Length", length)
                .set("WS_Stream", writerHandle)
                .set("RS_Stream", readerHandle)
                .set("RequestingRank", readerRank)
                .set("NotifyCondition", condition);
    }

    /** Decodes a received request, whose range is not checked yet. */
    public static ReadRequest decode(ReceivedStruct message) {
        return new ReadRequest(
                message.integer("Timestep"),
                message.integer("Offset"),
                message.integer("Length"),
                message.integer("WS_Stream"),
                message.integer("RS_Stream"),
                (int) message.integer("RequestingRank"),
                (int) message.integer("NotifyCondition"));
    }

    /** Returns the reply up to its data, which must follow it on the connection. */
    public OutgoingMessage replyHeader() {
        OutgoingMessage reply = new OutgoingMessage(MessageType.READ_REPLY)
                .set("Timestep", step)
                .set("DataLength", length)
                .set("RS_Stream", readerHandle)
                .set("NotifyCondition", condition);
        reply.endWith("Data", Math.toIntExact(length));
        return reply;
    }
}
