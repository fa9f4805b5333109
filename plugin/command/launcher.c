// SPDX-License-Identifier: GPL-2.0-only
#include "command/launcher.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/message.h"
#include "common/program.h"

#define STATUS_CANNOT_RUN 126

/* One byte, with a descriptor. */
struct parcel {
	struct msghdr message;
	struct iovec data;
	char byte;
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static struct cmsghdr *parcel__init(struct parcel *parcel)
{
	*parcel = (struct parcel){
		.message = { .msg_iov = &parcel->data,
			     .msg_iovlen = 1,
			     .msg_control = parcel->control,
			     .msg_controllen = sizeof(parcel->control) },
		.data = { &parcel->byte, 1 },
	};
	return CMSG_FIRSTHDR(&parcel->message);
}

static bool shares_terminal(void)
{
	struct stat out, err;

	return isatty(STDOUT_FILENO) && !fstat(STDOUT_FILENO, &out) &&
	       !fstat(STDERR_FILENO, &err) && out.st_rdev == err.st_rdev;
}

int launcher__init(struct launcher *launcher, bool has_program)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	socklen_t size = sizeof(address);

	launcher->socket = -1;
	if (!has_program || shares_terminal())
		return 0;
	/* With no name given, the kernel picks one of five hex digits, outside the file system. */
	launcher->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (launcher->socket < 0 || bind(launcher->socket, (void *)&address, sizeof(sa_family_t)) ||
	    getsockname(launcher->socket, (void *)&address, &size) ||
	    listen(launcher->socket, SOMAXCONN) || !realpath("/proc/self/exe", launcher->self))
		return -errno;
	snprintf(launcher->option, sizeof(launcher->option), LAUNCH_OPTION "%.16s",
		 address.sun_path + 1);
	return 0;
}

void launcher__exit(struct launcher *launcher)
{
	if (launcher->socket >= 0)
		close(launcher->socket);
	launcher->socket = -1;
}

void launcher__serve(struct launcher *launcher)
{
	int peer = accept4(launcher->socket, NULL, NULL, SOCK_CLOEXEC);
	struct parcel parcel;
	struct cmsghdr *header = parcel__init(&parcel);
	struct ucred user;
	socklen_t size = sizeof(user);

	if (peer < 0)
		return;
	*header = (struct cmsghdr){ .cmsg_len = CMSG_LEN(sizeof(int)),
				    .cmsg_level = SOL_SOCKET,
				    .cmsg_type = SCM_RIGHTS };
	memcpy(CMSG_DATA(header), &(int){ STDOUT_FILENO }, sizeof(int));
	/* Anyone can connect. */
	if (!getsockopt(peer, SOL_SOCKET, SO_PEERCRED, &user, &size) &&
	    (!user.uid || user.uid == geteuid()) &&
	    sendmsg(peer, &parcel.message, MSG_NOSIGNAL) > 0)
		launcher__exit(launcher);
	close(peer);
}

/* Returns the descriptor, or -1. */
static int fetch(const char *name)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int length = snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, "%.16s", name);
	int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), fd = -1;
	struct parcel parcel;
	struct cmsghdr *header = parcel__init(&parcel);

	if (server >= 0 && !connect(server, (void *)&address, sizeof(sa_family_t) + 1 + length) &&
	    recvmsg(server, &parcel.message, MSG_CMSG_CLOEXEC) > 0 &&
	    header->cmsg_type == SCM_RIGHTS)
		memcpy(&fd, CMSG_DATA(header), sizeof(fd));
	return fd;
}

int launcher__main(char **argv)
{
	int fd = argv[1] ? fetch(argv[0] + strlen(LAUNCH_OPTION)) : -1;

	if (fd < 0 || dup2(fd, STDOUT_FILENO) < 0) {
		message("cannot give the program its standard output");
		return EXIT_FAILURE;
	}
	execvp(argv[1], argv + 1);

	int err = errno;

	message("cannot run %s: %s", argv[1], strerror(err));
	return err == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}
