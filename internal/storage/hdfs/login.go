package hdfs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"strings"
	"time"

	gohdfs "github.com/colinmarc/hdfs/v2"
	krb "github.com/jcmturner/gokrb5/v8/client"
	krbconfig "github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"

	"unskew/internal/hadoop/conf"
)

// logIn tells the client who we are: a name on a cluster without security;
// else the holder of a task's delegation token, or of a Kerberos ticket.
func logIn(options *gohdfs.ClientOptions, c config, host string) (err error) {
	switch tokenFile := os.Getenv("HADOOP_TOKEN_FILE_LOCATION"); {
	case options.KerberosClient == nil:
		options.User, err = UserName(c.Config)
	case tokenFile != "":
		err = useToken(options, tokenFile, host)
	default:
		if options.KerberosClient, err = kerberosClient(); err != nil {
			err = fmt.Errorf("the cluster needs a Kerberos ticket: %s; run kinit, with KRB5CCNAME set to FILE:<path> if its cache is no file", err.Error())
		}
	}
	return err
}

// UserName returns the user's name on a cluster without security.
// It prefers the job's owner to the system's user, which in a task is the NodeManager's.
func UserName(settings conf.Config) (string, error) {
	if name := cmp.Or(os.Getenv("HADOOP_USER_NAME"), settings.Trimmed("mapreduce.job.user.name")); name != "" {
		return name, nil
	}
	current, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("cannot tell the user's name (%s); set HADOOP_USER_NAME", err.Error())
	}
	return current.Username, nil
}

func kerberosClient() (*krb.Client, error) {
	settings, err := krbconfig.Load(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf"))
	if _, harmless := errors.AsType[krbconfig.UnsupportedDirective](err); err != nil && !harmless {
		return nil, err
	}
	cache := cmp.Or(os.Getenv("KRB5CCNAME"), fmt.Sprintf("/tmp/krb5cc_%d", os.Getuid()))
	tickets, err := loadTickets(strings.TrimPrefix(cache, "FILE:"))
	if err != nil {
		return nil, err
	}
	return krb.NewFromCCache(tickets, settings)
}

// loadTickets reads a cache that holds a ticket still in force.
func loadTickets(file string) (tickets *credentials.CCache, err error) {
	defer func() {
		if recover() != nil { // The parser runs off the end of a short file.
			err = fmt.Errorf("%s is not a whole ticket cache", file)
		}
	}()
	if tickets, err = credentials.LoadCCache(file); err != nil {
		return nil, err
	}
	for _, ticket := range tickets.GetEntries() {
		if time.Now().Before(ticket.EndTime) {
			return tickets, nil
		}
	}
	return nil, fmt.Errorf("those in %s have expired", file)
}
