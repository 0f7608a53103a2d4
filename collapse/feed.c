#include "collapse/feed.h"

#define UNFINISHED UINT64_MAX

void fk_feed_start(fk_feed *feed)
{
    feed->ending = 1;
    if (pthread_mutex_init(&feed->lock, NULL) || pthread_mutex_init(&feed->state_lock, NULL) ||
        pthread_cond_init(&feed->changed, NULL))
        fk_out_of_memory();
}

void fk_feed_free(fk_feed *feed)
{
    pthread_mutex_destroy(&feed->lock);
    pthread_mutex_destroy(&feed->state_lock);
    pthread_cond_destroy(&feed->changed);
    fk_buffer_free(&feed->carry);
    free(feed->lines.items);
}

static void start_block(fk_feed *feed, fk_reader *reader)
{
    bool is_unbroken = feed->lines.count == (reader->place.line ? reader->place.block + 1 : 0);
    reader->lines_before = is_unbroken ? reader->lines_before + reader->place.line : UINT32_MAX;
    reader->place = (fk_place){.block = feed->lines.count};
    reader->has_block = true;
    FK_PUSH(feed->lines, UNFINISHED);
}

static void finish_block(fk_feed *feed, fk_reader *reader)
{
    if (reader->has_block)
        feed->lines.items[reader->place.block] = reader->place.line;
    reader->has_block = false;
    while (feed->finished < feed->lines.count && feed->lines.items[feed->finished] != UNFINISHED)
        feed->finished++;
}

static void read_more(fk_feed *feed, fk_buffer *block, size_t size)
{
    feed->ending = fk_input_read(feed->input, block, size, &feed->read_log);
}

/* Reads a block's worth, and more until a line is complete. False if that is past the limit. */
static bool read_lines(fk_feed *feed, fk_buffer *block)
{
    size_t searched = 0, newline = FK_NOWHERE;
    while (feed->ending > 0 && newline == FK_NOWHERE && searched <= FK_MAX_LINE) {
        read_more(feed, block, feed->block_size);
        newline = fk_find_byte(fk_tail(fk_buffer_text(block), searched), '\n');
        searched = newline == FK_NOWHERE ? block->length : searched + newline;
    }
    return searched <= FK_MAX_LINE;
}

/* The part of `bytes` that the reader gets now. */
static fk_text choose_share(fk_feed *feed, const fk_reader *reader, fk_text bytes)
{
    fk_text lines = fk_head(bytes, fk_find_last_byte(bytes, '\n') + 1); /* FK_NOWHERE wraps to 0 */
    feed->continuing = NULL;
    if (feed->ending <= 0) {
        feed->ends_mid_line = fk_trim(fk_tail(bytes, lines.length)).length > 0;
        return feed->ending < 0 || feed->drops_unended_line ? lines : bytes;
    }
    size_t cut = feed->cut ? feed->cut(lines) : 0;
    if (cut)
        return fk_head(lines, cut);
    feed->continuing = reader;
    return lines;
}

static bool deal_block(fk_feed *feed, fk_reader *reader)
{
    start_block(feed, reader);
    fk_put(fk_cleared(&reader->block), fk_buffer_text(&feed->carry));
    if (!read_lines(feed, &reader->block)) {
        reader->place.line = 1;
        fk_reader_fail(reader, "the line is longer than %d MiB, which is the limit",
                       FK_MAX_LINE_MIB);
        feed->stopped = true;
        return false;
    }
    fk_text bytes = fk_buffer_text(&reader->block);
    reader->unread = choose_share(feed, reader, bytes);
    fk_put(fk_cleared(&feed->carry), fk_tail(bytes, reader->unread.length));
    return reader->unread.length > 0;
}

bool fk_next_block(fk_reader *reader)
{
    fk_feed *feed = reader->feed;
    pthread_mutex_lock(&feed->lock);
    finish_block(feed, reader);
    pthread_cond_broadcast(&feed->changed);
    while (feed->continuing && feed->continuing != reader && !feed->stopped)
        pthread_cond_wait(&feed->changed, &feed->lock);

    bool dealt = !feed->stopped && feed->ending > 0 && deal_block(feed, reader);
    pthread_cond_broadcast(&feed->changed);
    pthread_mutex_unlock(&feed->lock);
    reader->is_at_end = !dealt && !reader->failed;
    return dealt;
}

bool fk_next_bytes(fk_reader *reader, size_t pending, fk_text *bytes)
{
    fk_feed *feed = reader->feed;
    if (pending > FK_MAX_LINE)
        fk_reader_fail(reader, "one value is longer than %d MiB, which is the limit",
                       FK_MAX_LINE_MIB);
    reader->is_at_end = !reader->failed && feed->ending <= 0;
    if (reader->failed || reader->is_at_end)
        return false;
    /* There is only this reader, so all the input is one block. */
    if (!reader->has_block)
        start_block(feed, reader);
    read_more(feed, fk_cleared(&reader->block), FK_MAX(feed->block_size, pending / 2));
    *bytes = fk_buffer_text(&reader->block);
    reader->is_at_end = !bytes->length;
    return !reader->is_at_end;
}

void fk_feed_leave(fk_reader *reader)
{
    fk_feed *feed = reader->feed;
    pthread_mutex_lock(&feed->lock);
    finish_block(feed, reader);
    feed->stopped |= reader->failed || feed->continuing == reader;
    pthread_cond_broadcast(&feed->changed);
    pthread_mutex_unlock(&feed->lock);
}

void fk_await_earlier_blocks(fk_reader *reader)
{
    fk_feed *feed = reader->feed;
    pthread_mutex_lock(&feed->lock);
    while (feed->finished < reader->place.block)
        pthread_cond_wait(&feed->changed, &feed->lock);
    pthread_mutex_unlock(&feed->lock);
}

void fk_lock_state(fk_reader *reader)
{
    pthread_mutex_lock(&reader->feed->state_lock);
}

void fk_unlock_state(fk_reader *reader)
{
    pthread_mutex_unlock(&reader->feed->state_lock);
}

uint64_t fk_feed_line_number(const fk_feed *feed, fk_place place)
{
    for (size_t block = 0; block < place.block; block++)
        place.line += feed->lines.items[block];
    return place.line;
}
