// SPDX-License-Identifier: GPL-2.0-only
/*
 * demo [SECONDS]: something worth looking at. A toy search engine crawls pages, indexes them,
 * answers queries and saves the index, over and over. Build it with -O2 -g
 * -fno-omit-frame-pointer -fno-optimize-sibling-calls.
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* gcc gives a leaf no frame unless it uses the stack, and its caller would then go missing. */
#define KEEP_FRAME() __asm__ volatile("" : : "r"(__builtin_frame_address(0)))
#define FUNCTION __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline))

#define PAGE_BYTES 32768
#define NR_PAGES 16
#define NR_SLOTS (1 << 17)
#define NR_HITS 512

struct term {
	uint32_t hash, count;
};

struct index {
	struct term slots[NR_SLOTS];
	uint32_t postings[NR_SLOTS], nr_postings;
	uint8_t segment[NR_SLOTS * 5];
};

static int network, disk;
static volatile uint32_t result;

INLINE uint32_t hash_byte(uint32_t hash, uint8_t byte)
{
	return (hash ^ byte) * 16777619;
}

INLINE uint32_t hash_word(const uint8_t *word, size_t length)
{
	uint32_t hash = 2166136261;

	while (length--)
		hash = hash_byte(hash, *word++);
	return hash | 1;
}

INLINE uint32_t crc32_step(uint32_t crc)
{
	for (int bit = 0; bit < 8; bit++)
		crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
	return crc;
}

FUNCTION uint32_t checksum(const uint8_t *bytes, size_t size)
{
	uint32_t crc = 0;

	KEEP_FRAME();
	while (size--)
		crc = crc32_step(crc ^ *bytes++);
	return crc;
}

FUNCTION void receive_body(uint8_t *page)
{
	for (size_t at = 0; at < PAGE_BYTES; at += 512)
		if (read(network, page + at, 512) != 512)
			err(1, "read");
}

FUNCTION void decode_text(uint8_t *page)
{
	KEEP_FRAME();
	for (size_t i = 0; i < PAGE_BYTES; i++)
		page[i] = page[i] < 40 ? ' ' : 'a' + page[i] % 26;
}

FUNCTION void fetch_page(uint8_t *page)
{
	receive_body(page);
	result = checksum(page, PAGE_BYTES / 4);
	decode_text(page);
}

INLINE struct term *probe_slot(struct index *index, uint32_t hash)
{
	uint32_t slot = hash % NR_SLOTS;

	while (index->slots[slot].hash && index->slots[slot].hash != hash)
		slot = (slot + 1) % NR_SLOTS;
	return &index->slots[slot];
}

FUNCTION void add_term(struct index *index, const uint8_t *word, size_t length)
{
	uint32_t hash = hash_word(word, length);
	struct term *term = probe_slot(index, hash);

	KEEP_FRAME();
	term->hash = hash;
	if (!term->count++)
		index->postings[index->nr_postings++] = hash;
}

INLINE size_t next_word(const uint8_t *page, size_t at)
{
	while (at < PAGE_BYTES && page[at] != ' ')
		at++;
	return at;
}

FUNCTION void tokenize(struct index *index, const uint8_t *page)
{
	for (size_t at = 0, end; at < PAGE_BYTES; at = end + 1) {
		end = next_word(page, at);
		add_term(index, page + at, end - at);
	}
}

FUNCTION void crawl(struct index *index)
{
	static uint8_t page[PAGE_BYTES];

	for (int i = 0; i < NR_PAGES; i++) {
		fetch_page(page);
		tokenize(index, page);
	}
}

INLINE void swap(uint32_t *a, uint32_t *b)
{
	uint32_t first = *a;

	*a = *b;
	*b = first;
}

FUNCTION size_t partition(uint32_t *items, size_t nr)
{
	size_t low = 0;

	KEEP_FRAME();
	for (size_t i = 0; i + 1 < nr; i++)
		if (items[i] < items[nr - 1])
			swap(&items[i], &items[low++]);
	swap(&items[low], &items[nr - 1]);
	return low;
}

/* NOLINTNEXTLINE(misc-no-recursion): the picture should have a tower. */
FUNCTION void quicksort(uint32_t *items, size_t nr)
{
	while (nr > 1) {
		size_t pivot = partition(items, nr);

		quicksort(items, pivot);
		items += pivot + 1;
		nr -= pivot + 1;
	}
}

INLINE uint32_t binary_search(const struct index *index, uint32_t hash)
{
	uint32_t low = 0, high = index->nr_postings - 1;

	while (low < high) {
		uint32_t middle = (low + high) / 2;

		if (index->postings[middle] < hash)
			low = middle + 1;
		else
			high = middle;
	}
	return index->postings[low];
}

FUNCTION void match_terms(const struct index *index, uint32_t query, uint32_t *hits)
{
	KEEP_FRAME();
	for (int i = 0; i < NR_HITS; i++)
		hits[i] = binary_search(index, query = hash_byte(query, i));
}

INLINE uint32_t bm25(uint32_t count, uint32_t length)
{
	double score = count;

	for (int i = 0; i < 6; i++)
		score = (score * 2.2 + length) / (score + 1.2);
	return (uint32_t)(score * 1e4);
}

FUNCTION void score_hits(struct index *index, uint32_t *hits)
{
	KEEP_FRAME();
	for (int i = 0; i < NR_HITS; i++)
		hits[i] = bm25(probe_slot(index, hits[i])->count, hits[i] >> 16);
}

FUNCTION void rank_results(struct index *index, uint32_t *hits)
{
	score_hits(index, hits);
	quicksort(hits, NR_HITS);
}

FUNCTION void send_response(const uint32_t *hits)
{
	for (int i = 0; i < 64; i++)
		if (write(disk, &hits[i], sizeof(*hits)) < 0)
			err(1, "write");
}

FUNCTION void handle_query(struct index *index, uint32_t query)
{
	uint32_t hits[NR_HITS];

	match_terms(index, query, hits);
	rank_results(index, hits);
	send_response(hits);
}

FUNCTION void serve(struct index *index)
{
	for (uint32_t query = 0; query < 100; query++)
		handle_query(index, query);
}

INLINE uint8_t *put_varint(uint8_t *at, uint32_t value)
{
	for (; value >= 0x80; value >>= 7)
		*at++ = value | 0x80;
	*at++ = value;
	return at;
}

FUNCTION size_t compress_postings(struct index *index)
{
	uint8_t *at = index->segment;

	KEEP_FRAME();
	for (uint32_t i = 1; i < index->nr_postings; i++)
		at = put_varint(at, index->postings[i] - index->postings[i - 1]);
	return at - index->segment;
}

FUNCTION void write_segment(const uint8_t *bytes, size_t size)
{
	result = checksum(bytes, size);
	if (lseek(disk, 0, SEEK_SET) < 0 || write(disk, bytes, size) < 0)
		err(1, "write");
}

FUNCTION void commit_index(struct index *index)
{
	quicksort(index->postings, index->nr_postings);
	write_segment(index->segment, compress_postings(index));
}

int main(int argc, char **argv)
{
	double seconds = argc > 1 ? strtod(argv[1], NULL) : 3;
	FILE *file = tmpfile();

	network = open("/dev/urandom", O_RDONLY);
	if (network < 0 || !file)
		err(1, "open");
	disk = fileno(file);
	do {
		struct index *index = mmap(NULL, sizeof(*index), PROT_READ | PROT_WRITE,
					   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		if (index == MAP_FAILED)
			err(1, "mmap");
		crawl(index);
		commit_index(index);
		serve(index);
		munmap(index, sizeof(*index));
	} while ((double)clock() < seconds * CLOCKS_PER_SEC);
	return fclose(file);
}
