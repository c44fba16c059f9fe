package hdfs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"os/user"
	"slices"
	"strings"

	gohdfs "github.com/colinmarc/hdfs/v2"
	krb "github.com/jcmturner/gokrb5/v8/client"
	krbconfig "github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"
)

// logIn tells the client who we are: a name on a cluster without security;
// else the holder of a task's delegation token, or of a Kerberos ticket.
func logIn(options *gohdfs.ClientOptions, conf config, host string) (err error) {
	switch tokenFile := os.Getenv("HADOOP_TOKEN_FILE_LOCATION"); {
	case options.KerberosClient == nil:
		options.User, err = userName(conf)
	case tokenFile != "":
		options.Token, err = delegationToken(tokenFile, host)
	default:
		if options.KerberosClient, err = kerberosClient(); err != nil {
			err = fmt.Errorf("the cluster needs a Kerberos ticket: %s; run kinit, with KRB5CCNAME set to FILE:<path> if its cache is no file", err.Error())
		}
	}
	return err
}

// userName prefers the job's owner to the system's user, which in a task is the NodeManager's.
func userName(conf config) (string, error) {
	if name := cmp.Or(os.Getenv("HADOOP_USER_NAME"), conf["mapreduce.job.user.name"]); name != "" {
		return name, nil
	}
	current, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("cannot tell the user's name (%s); set HADOOP_USER_NAME", err.Error())
	}
	return current.Username, nil
}

// delegationToken picks the token for host. Tokens name a NameNode by its IP
// address, so the only one in the file is taken whatever it names.
func delegationToken(file, host string) (*gohdfs.Token, error) {
	held, err := gohdfs.LoadCredentialsFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read HADOOP_TOKEN_FILE_LOCATION: %s", err.Error())
	}
	tokens := slices.DeleteFunc(slices.Collect(maps.Values(held.Tokens)), func(t *gohdfs.Token) bool {
		return t.Kind != gohdfs.HDFSDelegationTokenKind
	})
	for _, token := range tokens {
		if len(tokens) == 1 || strings.TrimPrefix(token.Service, "ha-hdfs:") == host || token.Service == byIP(host) {
			return token, nil
		}
	}
	return nil, fmt.Errorf("%s holds no delegation token for %s; add hdfs://%[2]s to the job's mapreduce.job.hdfs-servers", file, host)
}

func byIP(host string) string {
	address, err := net.ResolveTCPAddr("tcp", host)
	if err != nil {
		return host
	}
	return address.String()
}

func kerberosClient() (*krb.Client, error) {
	settings, err := krbconfig.Load(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf"))
	if _, harmless := errors.AsType[krbconfig.UnsupportedDirective](err); err != nil && !harmless {
		return nil, err
	}
	cache := cmp.Or(os.Getenv("KRB5CCNAME"), fmt.Sprintf("/tmp/krb5cc_%d", os.Getuid()))
	tickets, err := credentials.LoadCCache(strings.TrimPrefix(cache, "FILE:"))
	if err != nil {
		return nil, err
	}
	return krb.NewFromCCache(tickets, settings)
}
