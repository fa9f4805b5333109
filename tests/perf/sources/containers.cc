// SPDX-License-Identifier: GPL-2.0-only
// Much inlining from a few lines.
#include <algorithm>
#include <map>
#include <vector>

int main(int argc, char **argv)
{
	std::vector<char *> words(argv, argv + argc);
	std::map<char, int> counts;

	std::sort(words.begin(), words.end(), [](char *a, char *b) { return *a < *b; });
	for (char *word : words)
		counts[*word]++;
	return counts.begin()->second;
}
